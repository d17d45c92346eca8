format: 1
description: A network for any body
creature: bounder
controller: san
