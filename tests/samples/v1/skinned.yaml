format: 1
name: beast
links:
  - {name: trunk, from: [-0.18, 0.36], to: [0.18, 0.36], radius: 0.05}
  - {name: far-hind-thigh, from: [-0.18, 0.36], to: [-0.18, 0.16], radius: 0.03, layer: -1, bind: {from: [-0.18, 0.36], to: [-0.18, 0.16]}}
  - {name: far-hind-shin, from: [-0.18, 0.16], to: [-0.18, 0.03], radius: 0.03, layer: -1, skin: {box: [0, 0, 4, 8], image: 'data:image/webp;base64,UklGRhwAAABXRUJQVlA4TA8AAAAvA8ABAAcQ/Y/+ByKi/wEA'}}
  - {name: near-hind-thigh, from: [-0.18, 0.36], to: [-0.18, 0.16], radius: 0.03, layer: 1}
  - {name: near-hind-shin, from: [-0.18, 0.16], to: [-0.18, 0.03], radius: 0.03, layer: 1}
  - {name: far-fore-thigh, from: [0.18, 0.36], to: [0.18, 0.16], radius: 0.03, layer: -1}
  - {name: far-fore-shin, from: [0.18, 0.16], to: [0.18, 0.03], radius: 0.03, layer: -1}
  - {name: near-fore-thigh, from: [0.18, 0.36], to: [0.18, 0.16], radius: 0.03, layer: 1}
  - {name: near-fore-shin, from: [0.18, 0.16], to: [0.18, 0.03], radius: 0.03, layer: 1}
joints:
  - {parent: trunk, child: far-hind-thigh, limits: [-80, 80]}
  - {parent: far-hind-thigh, child: far-hind-shin, limits: [-80, 80]}
  - {parent: trunk, child: near-hind-thigh, limits: [-80, 80]}
  - {parent: near-hind-thigh, child: near-hind-shin, limits: [-80, 80]}
  - {parent: trunk, child: far-fore-thigh, limits: [-80, 80]}
  - {parent: far-fore-thigh, child: far-fore-shin, limits: [-80, 80]}
  - {parent: trunk, child: near-fore-thigh, limits: [-80, 80]}
  - {parent: near-fore-thigh, child: near-fore-shin, limits: [-80, 80]}
skin:
  origin: [200, 280]
  pixels_per_metre: 500
  keep_paper: false
  box: [60, 50, 341, 280]
  image: data:image/webp;base64,UklGRloCAABXRUJQVlA4TE4CAAAvGEE5EC9AEEASRItMsr/MGmQCFiuxVoJL5EUgQNGI/DPSP/MfgP9jWDWzFSQ2klVJ0hMeII0BqJZ1YMeCGWHBfvw3hseD5r1i738R/UfgsHBw6cxPZM0gcJJdLmDxpheTd/02AtctAYBnYzEApMvXiFwvRv1y+VIK3emc4y6lH6NXvwrptbaGAjRS13mI/9rKF/VfW/sCGrHrDNxcADc1jrG3OQo3O2zRs7WxnqDPKth7rwOO0O1a+Nmh6hm6UQ/RrVpOIYicYhmGUyzDcIxFD0GUc86PCIqx3LJ2gMFf1nlnFFxln3OUUoAlm354D96a0RkRNKMztAri7NkdFe7Ktn0xKtCeXfHNaKW7Vi08z6GG5Ki17lp/XLW2uA5/UOm2JL/74VGBn1YG76VCvg2tVNf+3WhefbuW4BkKzdVIzprBmUF0C7OPQvN1lF0tSaR46xZkVxJ3WfG+Qe7DGPdTyyB355zzw/ksofFb9SR64LdetJ7tBEaXHuhtLEcYrEVOMFjLEarVT1DN3usBgLEfoNq9g75Wg/x12kVAjmp2ekzJjinpAcjUIA6m7OD9qgvk/Vr8E9av4W/JhTNYJGnULRt8wfKfiA6YVK9dD9Un1F1zAQAwqAIA5LILmCwbDCIn2WC8f30x6O1+3ybbSBLHeLtb/u+//vuv//7rv/86mgpsvUICucDWC67fD40mQ7BlMmxbRGDiNZpMvOxSMQFIKBcT2NNtRKONbTQRjiY2UgFf6h2NCrir9zYqaIejgvZGjol4ZmSvgb7GNHBlBQ==
