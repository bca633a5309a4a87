"""sameas server: control the local Neo4j."""

import os
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
server = typer.Typer(no_args_is_help=True)
app.add_typer(server, name="server", help="Control the local Neo4j.")


@server.command()
def start() -> None:
    """Start the local Neo4j. Any command that needs it does so too."""
    from sameas.server import LocalServer

    LocalServer().start()
    status()


@server.command()
def stop() -> None:
    """Stop the local Neo4j. Its data stays."""
    from sameas.server import LocalServer

    print("Stopped the local Neo4j." if LocalServer().stop() else "The local Neo4j is not running.")


@server.command()
def status() -> None:
    """Say whether the local Neo4j is running, and how to log in."""
    from sameas.server import LocalServer

    local = LocalServer()
    if login := local.status():
        print(f"The local Neo4j is running at {login.uri}")
        print(f"The user is {login.username}, and the password is in {local.password_file}")
    else:
        print("The local Neo4j is not running.")
    if os.environ.get("NEO4J_URI"):
        print("NEO4J_URI is set, so commands use that server instead.")


@server.command()
def jar(
    path: Annotated[Path, typer.Argument(help="A plugins folder, or a .jar file.")] = Path(),
) -> None:
    """Write the jar of procedures, for a Neo4j of your own."""
    from sameas.server import write_jar

    print(f"Wrote {write_jar(path)}. Put it in Neo4j's plugins folder and restart Neo4j.")
