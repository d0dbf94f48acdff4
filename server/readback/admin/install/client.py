"""What installing, uninstalling and doctor need of a client."""

from typing import Protocol

from readback.admin.install.claude_code import Code
from readback.admin.install.claude_desktop import Desktop
from readback.admin.install.entry import ServerEntry
from readback.places import Places


class Client(Protocol):
    key: str
    title: str
    where: str
    package: str
    """The client's own way to add readback, which brings the same tools."""
    remove_package: str
    after_install: str
    after_package: str

    def is_untouched(self) -> bool:
        """Whether it has never kept any state here, and so holds nothing of ours."""

    def has_package(self) -> bool: ...

    def registered(self) -> ServerEntry | None:
        """The server that has our name, which may be someone else's."""

    def register(self, entry: ServerEntry, earlier: ServerEntry | None) -> str:
        """This and `unregister` return whatever the user should know of the change."""

    def unregister(self) -> str: ...


def clients(places: Places, target: str = "all") -> list[Client]:
    known: list[Client] = [Desktop(), Code(places)]
    return [client for client in known if target in (client.key, "all")]


def presence_in(client: Client) -> tuple[ServerEntry | None, bool]:
    """Its entry, and whether it has the plugin or the bundle."""
    return (None, False) if client.is_untouched() else (client.registered(), client.has_package())
