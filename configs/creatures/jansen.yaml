# Theo Jansen's linkage, at 5 mm for each unit of his published lengths, after whose letters the links are named:
# a 38, b 41.5, c 39.3, d 40.1, e 55.8, f 39.4, g 36.7, h 65.7, i 49, j 50, k 61.9, l 7.8, m 15
format: 1
name: jansen
description: Four of Theo Jansen's legs on one crank
colour: "#d8b45a"
links:
  - {name: frame, from: [-0.19000, 0.42600], to: [0.19000, 0.42600], mass: 0.8, radius: 0.012, fragile: true, colour: "#8a6d3b",
     shapes: [{from: [-0.19000, 0.42600], to: [0.00000, 0.46500]}, {from: [0.00000, 0.46500], to: [0.19000, 0.42600]}]}
  - {name: crank, from: [-0.07500, 0.46500], to: [0.07500, 0.46500], mass: 0.4, inertia: 0.002, radius: 0.014, colour: "#c0503a"}
  - {name: far-hind-j, from: [-0.07500, 0.46500], to: [-0.27467, 0.61544], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-hind-k, from: [-0.07500, 0.46500], to: [-0.32658, 0.28472], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-hind-bde, from: [-0.19000, 0.42600], to: [-0.37799, 0.35627], mass: 0.15, radius: 0.008, layer: -1,
     shapes: [{from: [-0.19000, 0.42600], to: [-0.27467, 0.61544]}, {from: [-0.27467, 0.61544], to: [-0.37799, 0.35627]}]}
  - {name: far-hind-c, from: [-0.19000, 0.42600], to: [-0.32658, 0.28472], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-hind-f, from: [-0.37799, 0.35627], to: [-0.48380, 0.19010], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-hind-ghi, from: [-0.32658, 0.28472], to: [-0.16865, 0.09741], mass: 0.15, radius: 0.008, layer: -1,
     shapes: [{from: [-0.32658, 0.28472], to: [-0.48380, 0.19010]}, {from: [-0.48380, 0.19010], to: [-0.16865, 0.09741]}]}
  - {name: far-fore-j, from: [-0.07500, 0.46500], to: [0.12007, 0.62136], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-fore-k, from: [-0.07500, 0.46500], to: [0.13476, 0.23742], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-fore-bde, from: [0.19000, 0.42600], to: [0.37397, 0.50572], mass: 0.15, radius: 0.008, layer: -1,
     shapes: [{from: [0.19000, 0.42600], to: [0.12007, 0.62136]}, {from: [0.12007, 0.62136], to: [0.37397, 0.50572]}]}
  - {name: far-fore-c, from: [0.19000, 0.42600], to: [0.13476, 0.23742], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-fore-f, from: [0.37397, 0.50572], to: [0.29616, 0.32474], mass: 0.08, radius: 0.008, layer: -1}
  - {name: far-fore-ghi, from: [0.13476, 0.23742], to: [0.21580, 0.00622], mass: 0.15, radius: 0.008, layer: -1,
     shapes: [{from: [0.13476, 0.23742], to: [0.29616, 0.32474]}, {from: [0.29616, 0.32474], to: [0.21580, 0.00622]}]}
  - {name: near-hind-j, from: [0.07500, 0.46500], to: [-0.12007, 0.62136], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-hind-k, from: [0.07500, 0.46500], to: [-0.13476, 0.23742], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-hind-bde, from: [-0.19000, 0.42600], to: [-0.37397, 0.50572], mass: 0.15, radius: 0.008, layer: 1,
     shapes: [{from: [-0.19000, 0.42600], to: [-0.12007, 0.62136]}, {from: [-0.12007, 0.62136], to: [-0.37397, 0.50572]}]}
  - {name: near-hind-c, from: [-0.19000, 0.42600], to: [-0.13476, 0.23742], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-hind-f, from: [-0.37397, 0.50572], to: [-0.29616, 0.32474], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-hind-ghi, from: [-0.13476, 0.23742], to: [-0.21580, 0.00622], mass: 0.15, radius: 0.008, layer: 1,
     shapes: [{from: [-0.13476, 0.23742], to: [-0.29616, 0.32474]}, {from: [-0.29616, 0.32474], to: [-0.21580, 0.00622]}]}
  - {name: near-fore-j, from: [0.07500, 0.46500], to: [0.27467, 0.61544], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-fore-k, from: [0.07500, 0.46500], to: [0.32658, 0.28472], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-fore-bde, from: [0.19000, 0.42600], to: [0.37799, 0.35627], mass: 0.15, radius: 0.008, layer: 1,
     shapes: [{from: [0.19000, 0.42600], to: [0.27467, 0.61544]}, {from: [0.27467, 0.61544], to: [0.37799, 0.35627]}]}
  - {name: near-fore-c, from: [0.19000, 0.42600], to: [0.32658, 0.28472], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-fore-f, from: [0.37799, 0.35627], to: [0.48380, 0.19010], mass: 0.08, radius: 0.008, layer: 1}
  - {name: near-fore-ghi, from: [0.32658, 0.28472], to: [0.16865, 0.09741], mass: 0.15, radius: 0.008, layer: 1,
     shapes: [{from: [0.32658, 0.28472], to: [0.48380, 0.19010]}, {from: [0.48380, 0.19010], to: [0.16865, 0.09741]}]}
joints:  # the last three of each leg close its loops
  - {name: axle, parent: frame, child: crank, at: [0.00000, 0.46500]}
  - {parent: crank, child: far-hind-j}
  - {parent: crank, child: far-hind-k}
  - {parent: frame, child: far-hind-bde}
  - {parent: frame, child: far-hind-c}
  - {parent: far-hind-bde, child: far-hind-f}
  - {parent: far-hind-c, child: far-hind-ghi}
  - {name: far-hind-j-end, parent: far-hind-j, child: far-hind-bde, at: [-0.27467, 0.61544]}
  - {name: far-hind-k-end, parent: far-hind-k, child: far-hind-ghi, at: [-0.32658, 0.28472]}
  - {name: far-hind-f-end, parent: far-hind-f, child: far-hind-ghi, at: [-0.48380, 0.19010]}
  - {parent: crank, child: far-fore-j}
  - {parent: crank, child: far-fore-k}
  - {parent: frame, child: far-fore-bde}
  - {parent: frame, child: far-fore-c}
  - {parent: far-fore-bde, child: far-fore-f}
  - {parent: far-fore-c, child: far-fore-ghi}
  - {name: far-fore-j-end, parent: far-fore-j, child: far-fore-bde, at: [0.12007, 0.62136]}
  - {name: far-fore-k-end, parent: far-fore-k, child: far-fore-ghi, at: [0.13476, 0.23742]}
  - {name: far-fore-f-end, parent: far-fore-f, child: far-fore-ghi, at: [0.29616, 0.32474]}
  - {parent: crank, child: near-hind-j}
  - {parent: crank, child: near-hind-k}
  - {parent: frame, child: near-hind-bde}
  - {parent: frame, child: near-hind-c}
  - {parent: near-hind-bde, child: near-hind-f}
  - {parent: near-hind-c, child: near-hind-ghi}
  - {name: near-hind-j-end, parent: near-hind-j, child: near-hind-bde, at: [-0.12007, 0.62136]}
  - {name: near-hind-k-end, parent: near-hind-k, child: near-hind-ghi, at: [-0.13476, 0.23742]}
  - {name: near-hind-f-end, parent: near-hind-f, child: near-hind-ghi, at: [-0.29616, 0.32474]}
  - {parent: crank, child: near-fore-j}
  - {parent: crank, child: near-fore-k}
  - {parent: frame, child: near-fore-bde}
  - {parent: frame, child: near-fore-c}
  - {parent: near-fore-bde, child: near-fore-f}
  - {parent: near-fore-c, child: near-fore-ghi}
  - {name: near-fore-j-end, parent: near-fore-j, child: near-fore-bde, at: [0.27467, 0.61544]}
  - {name: near-fore-k-end, parent: near-fore-k, child: near-fore-ghi, at: [0.32658, 0.28472]}
  - {name: near-fore-f-end, parent: near-fore-f, child: near-fore-ghi, at: [0.48380, 0.19010]}
actuators:
  - {type: speed, joint: axle, range: [-540, 540], max_torque: 6}
anatomy:
  trunk: frame
  limbs: [far-hind-c, far-fore-c, near-hind-c, near-fore-c]
  feet: [far-hind-ghi, far-fore-ghi, near-hind-ghi, near-fore-ghi]
