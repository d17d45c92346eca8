"""`evogait list`."""

from evogait.commands.output import say


def list_shipped() -> None:
    """List the shipped configs, creatures and champions, and any plug-ins."""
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
                summary = f"{document.get('speed'):.2f} m/s from rest (task {task}, {controller})"
            say(f"  {name:<18}{summary}".rstrip())
        say()
    _list_plugins()


def _list_plugins() -> None:
    """Print each installed or loaded plug-in, with its kind and where it comes from."""
    from storage.registry import load_installed, origin, plugins

    load_installed()
    if found := plugins():
        say("Plug-ins (name them in a config, or with --set)")
        for plugin in found:
            summary = (plugin.kind.__doc__ or "").strip().partition("\n")[0]
            source, _checksum = origin(plugin.kind)
            say(f"  {plugin.name:<17} {plugin.what}, from {source}. {summary}".rstrip())
        say()
