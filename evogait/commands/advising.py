"""What `check` and `import` say about a body: its anatomy, and the way to evolve it."""

from pathlib import Path
from typing import TYPE_CHECKING

from evogait.commands.output import command, say

if TYPE_CHECKING:
    from creatures.creature import Creature


def say_anatomy(creature: "Creature", may_edit: bool = False) -> None:
    """Print the body's trunk, limbs and feet.

    With `may_edit`, also print the `anatomy` YAML for its file, if any of it was inferred.
    """
    from creatures.body_plans import body_plan
    from creatures.limbs import describe_plan
    from storage.writing import yaml_text

    plan = body_plan(creature)
    say(describe_plan(plan))
    if not may_edit:
        return
    given, whole = creature.anatomy.plain() if creature.anatomy else {}, plan.anatomy().plain()
    if not (found := [key for key in whole if key not in given]):
        say("All of that is as its `anatomy` says.")
        return
    say(f"Found from the drawing: {', '.join(found)}. To overrule any, edit this into the file:")
    for line in yaml_text({"anatomy": whole}).splitlines():
        say(f"  {line}")


def say_how_to_evolve(creature: "Creature", file: str | Path) -> None:
    """Print the command that evolves this body with the shipped config that suits it."""
    from creatures.advice import must_hop, why_agile_fails, why_sprint_fails
    from creatures.footfalls import gaits_of

    if creature.has_wings:
        say("It has wings. Evolve its flight with:")
        say(f"  {command('evolve', 'bird', '--creature', file)}")
    elif unfit := why_sprint_fails(creature):
        say(f"The configs {unfit}. Evolve it with:")
        say(f"  {command('evolve', 'san', '--creature', file)}")
    elif must_hop(creature):
        say("It has one leg. Evolve a hop, which will go to the right, towards +x:")
        say(f"  {command('evolve', 'hop', '--creature', file)}")
    else:
        say("Evolve a run, or a walk. It will go to the right, towards +x:")
        say(f"  {command('evolve', file)}")
        say(f"  {command('evolve', 'stroll', '--creature', file)}")
        if len(gaits := gaits_of(creature)) > 1:
            say(f"To ask for a gait, add --gait with one of: {', '.join(gaits)}.")
        if not why_agile_fails(creature):
            say("Or teach it commands, to drive it with the keys in `evogait play`:")
            say(f"  {command('evolve', 'agile', '--creature', file)}")
