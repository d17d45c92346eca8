"""Flags that several commands share."""

from typing import Annotated

from typer import Option

Set = Annotated[
    list[str] | None,
    Option("--set", metavar="a.b=VALUE", help="Change a setting. May be given many times."),
]
Workers = Annotated[int | None, Option(metavar="N", help="Threads. Default: one for each core.")]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run trials on Dask: `local`, or tcp://HOST:PORT."),
]
Engine = Annotated[
    str,
    Option(metavar="compiled|reference", help="The reference is slow, and gives the same bits."),
]
Seed = Annotated[int | None, Option(metavar="N", help="Decides every random choice.")]
