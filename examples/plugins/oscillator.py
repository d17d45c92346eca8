"""A controller: one clock swings every joint, and each sensor hurries or holds the clock.

evogait evolve sine --plugin oscillator.py --creature bounder --set controller=oscillator
"""

import math

import evogait
from evogait.maths import clamp, most, sin


@evogait.register
class Oscillator(evogait.Controller):
    """One clock swings every joint, and the sensors change its pace."""

    type: str = "oscillator"
    fastest: float = 4.0  # Hz. A setting, so `--set controller.fastest=6` changes it.

    def genes(self, creature):
        genes = [evogait.Gene("clock", "rate", 0.5, self.fastest)]
        for actuator in creature.actuators:
            genes.append(evogait.Gene(actuator.label, "centre", -1, 1))
            genes.append(evogait.Gene(actuator.label, "swing", 0, 1))
            genes.append(evogait.Gene(actuator.label, "lag", 0, 1))
        for index in range(len(creature.sensors)):
            genes.append(evogait.Gene(f"sensor {index}", "hurry", -0.3, 0.3))
        return genes

    def memory_size(self, creature):
        return 1  # the clock's phase, in turns

    @staticmethod
    def act(parameters, memory, inputs, commands, time, dt):
        hurries = parameters[1 + 3 * len(commands) :]
        pace = 1.0
        for sensor in range(len(inputs)):
            pace += hurries[sensor] * inputs[sensor]
        memory[0] = (memory[0] + parameters[0] * most(pace, 0.2) * dt) % 1.0
        for actuator in range(len(commands)):
            gene = parameters[1 + 3 * actuator :]
            centre, swing, lag = gene[0], gene[1], gene[2]
            wave = sin(2 * math.pi * (memory[0] - lag))
            commands[actuator] = clamp(centre + swing * wave, -1.0, 1.0)
        return True
