"""A creature as ordinary pymunk bodies, shapes and constraints, in its host's units."""

import secrets

import pymunk
from pymunk import Vec2d

from controllers.tuning import Servo
from creatures import geometry
from creatures.creature import CompleteCreature
from numerics.records import Table
from worlds import chipmunk
from worlds.frames import Vector, inverse_effective_inertia
from worlds.placing import force_unit, vector_to_host
from worlds.solvers.colliders import Collider, colliders
from worlds.solvers.constants import JOINT_ERROR_LEFT, SLACK, SPRING_BOUND
from worlds.solvers.space import true_damping
from worlds.tables.host import Placement
from worlds.tables.model import ActuatorSpec, Attachment, JointSpec, Model

# Body lengths by which a link's side is thinner than its ends. That is about as far as a foot sinks
# on landing, so a flat floor meets only the ends, as in the creature's trials.
_THINNER = 0.01


class Ragdoll:
    """The parts that `solvers.space.build` makes, as pymunk's Python objects.

    Every body has an angle of 0 in the drawn pose. The springs are slack until `tune` is called.
    """

    def __init__(self, creature: CompleteCreature, model: Model, place: Placement) -> None:
        """Make a body for each link, with its shapes, actuators and joints, at `place`'s scale."""
        self._model, self._up = model, Vec2d(place.up_x, place.up_y)
        area = place.scale * place.scale
        self.bodies = [pymunk.Body(link.mass, link.inertia * area) for link in model.links]
        solids = colliders(creature, uneven=True, thinner_by=_THINNER * model.scene[0].body_length)
        self.shapes = [self._shape(creature, solid, place) for solid in solids]
        # Shapes of one group do not collide. A random one is not the user's, or another actor's.
        group = pymunk.ShapeFilter(group=secrets.randbits(62) + 1)
        for shape in self.shapes:
            shape.filter = group
        self.actuators = [self._actuator(actuator, place) for actuator in model.actuators]
        self.constraints: list[pymunk.Constraint] = [*self.actuators]
        self._springs: dict[int, pymunk.DampedRotarySpring] = {}  # by their joints' numbers
        for index, joint in enumerate(model.joints):
            self._add_joint(index, joint, place)
        self.constraints += [  # last, so that the solver's last word closes hinges
            pymunk.PivotJoint(*self._pair(joint), *_anchors(joint, place)) for joint in model.joints
        ]

    def _pair(self, part: Attachment) -> tuple[pymunk.Body, pymunk.Body]:
        return self.bodies[part.parent], self.bodies[part.child]

    def _shape(self, creature: CompleteCreature, solid: Collider, place: Placement) -> pymunk.Shape:
        """A collider as a circle or a segment on its link's body."""
        body = self.bodies[creature.link_index(solid.link.name)]
        x, y = geometry.mass_properties(creature, solid.link).centre
        a, b = (vector_to_host(place, (u - x, v - y), place.scale) for u, v in solid.capsule[:2])
        radius = solid.capsule.radius * place.scale
        shape = pymunk.Circle(body, radius, a) if a == b else pymunk.Segment(body, a, b, radius)
        shape.friction = solid.link.friction
        return shape

    def _actuator(self, actuator: ActuatorSpec, place: Placement) -> pymunk.Constraint:
        """An actuator as a spring or a motor."""
        if actuator.linear:
            return pymunk.DampedSpring(*self._pair(actuator), *_anchors(actuator, place), 0, 0, 0)
        if actuator.holds_speed:
            return pymunk.SimpleMotor(*self._pair(actuator), 0)
        return pymunk.DampedRotarySpring(*self._pair(actuator), 0, 0, 0)

    def _add_joint(self, index: int, joint: JointSpec, place: Placement) -> None:
        """Make a joint's passive spring and its limits."""
        pair = self._pair(joint)
        if joint.sprung:
            self._springs[index] = pymunk.DampedRotarySpring(*pair, -place.sign * joint.rest, 0, 0)
            self.constraints.append(self._springs[index])
        if joint.rigid:
            self.constraints.append(pymunk.GearJoint(*pair, 0, 1))
        elif joint.limited:
            limits = sorted((place.sign * joint.low, place.sign * joint.high))
            self.constraints.append(pymunk.RotaryLimitJoint(*pair, *limits))

    def tune(self, place: Placement, servos: Table[Servo], dt: float) -> None:
        """Fit every gain and strength to the host's units, and to a step of `dt` host's seconds."""
        model, torque_drive = self._model, self._model.scene[0].torque_drive
        pace, newton = float(place.pace), float(force_unit(place))
        newton_metre = newton * float(place.scale)

        def tune_rotary(
            spring: pymunk.DampedRotarySpring, part: Attachment, ks: float, kd: float
        ) -> None:
            damping = true_damping(kd, dt * pace, inverse_effective_inertia(part, model.links))
            spring.stiffness, spring.damping = ks * newton_metre, damping * newton_metre / pace

        for spring, actuator, servo in zip(self.actuators, model.actuators, servos, strict=True):
            ks = SLACK if torque_drive else servo.ks
            spring.max_force = actuator.strength * (newton if actuator.linear else newton_metre)
            if isinstance(spring, pymunk.DampedSpring):  # each tick fits its damper
                spring.stiffness = ks * pace * pace
            elif isinstance(spring, pymunk.DampedRotarySpring):
                tune_rotary(spring, actuator, ks, servo.kd)
        for index, spring in self._springs.items():
            joint = model.joints[index]
            tune_rotary(spring, joint, joint.ks, joint.kd)
            spring.max_force = SPRING_BOUND * newton_metre
        for constraint in self.constraints:
            constraint.error_bias = JOINT_ERROR_LEFT**pace

    def go_limp(self) -> None:
        """Take all strength from the actuators."""
        for actuator in self.actuators:
            actuator.max_force = 0

    def mirror(self) -> None:
        """Swap front and back in every shape and constraint. The bodies stay where they are."""

        def mirrored(point: Vec2d) -> Vec2d:
            return 2 * point.dot(self._up) * self._up - point

        for shape in self.shapes:
            if isinstance(shape, pymunk.Circle):
                shape.unsafe_set_offset(mirrored(shape.offset))
            elif isinstance(shape, pymunk.Segment):
                shape.unsafe_set_endpoints(mirrored(shape.a), mirrored(shape.b))
        for each in self.constraints:
            if isinstance(each, pymunk.PivotJoint | pymunk.DampedSpring):
                each.anchor_a, each.anchor_b = mirrored(each.anchor_a), mirrored(each.anchor_b)
            elif isinstance(each, pymunk.RotaryLimitJoint):
                each.min, each.max = -each.max, -each.min
            elif isinstance(each, pymunk.DampedRotarySpring):
                each.rest_angle = -each.rest_angle
            elif isinstance(each, pymunk.SimpleMotor):
                each.rate = -each.rate

    def add_to(self, space: pymunk.Space) -> None:
        space.add(*self.bodies, *self.shapes, *self.constraints)

    def remove_from(self, space: pymunk.Space) -> None:
        """Remove those parts that the space still has, and all that the user has fixed to them."""
        fixed = [constraint for body in self.bodies for constraint in body.constraints]
        # Last first: the space fills each hole from its end, so other creatures keep their order.
        constraints = dict.fromkeys([*reversed(self.constraints), *fixed])
        shapes = [shape for body in self.bodies for shape in body.shapes if shape in space.shapes]
        space.remove(*(each for each in constraints if each in space.constraints), *shapes)
        space.remove(*(body for body in self.bodies if body in space.bodies))
        chipmunk.release(space, shapes)


def _anchors(part: Attachment, place: Placement) -> tuple[Vector, Vector]:
    """The part's point on each of its two bodies."""
    on_parent = vector_to_host(place, (part.parent_x, part.parent_y), place.scale)
    return on_parent, vector_to_host(place, (part.child_x, part.child_y), place.scale)
