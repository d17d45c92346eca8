"""`evogait list`."""

from evogait.commands.output import say


def list_shipped() -> None:
    """List the shipped configs, creatures and champions."""
    from storage.documents import read_document
    from storage.shipped import shipped

    sections = {
        "config": "Configs (evogait evolve NAME)",
        "creature": "Creatures (evogait evolve sprint --creature NAME)",
        "champion": "Champions (evogait replay NAME)",
        "animation": "Keyframes (evogait animate NAME)",
        "skeleton": "Skeletons (evogait ik NAME)",
    }
    for kind, heading in sections.items():
        say(heading)
        for name, path in shipped(kind).items():
            document = read_document(path)
            summary = document.get("description") or ""
            if kind == "champion":
                task, controller = (document.get(key)["type"] for key in ("task", "controller"))
                summary = f"{document.get('speed'):.2f} m/s ({task}, {controller})"
            say(f"  {name:<18}{summary}".rstrip())
        say()
