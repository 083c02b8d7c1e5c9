"""Profiles: how an agent finds its paths, by what rules it walks, and who hears of what lies along the way."""

from collections.abc import Callable
from typing import TypedDict, Unpack

from ._c import ffi, lib
from ._crowd_core import CrowdCore, failure_of
from ._native import NULL, Callbacks, CData, make_def, number_of, set_fields, whole
from .agents import Agent
from .errors import ArgumentError
from .mang import Mover
from .path_events import DropReason, PathEvent, path_event_of
from .planners import Planner, table_for
from .traversal import Traversal, c_traversal


class ProfileSettings(TypedDict, total=False):
    """The keywords of a profile. `on_added` and `on_dropping` may read the crowd, and not change it."""

    traversal: Traversal
    """For planning, shortcuts and avoidance. Only a crowd with one thread takes one that has functions."""
    planner: Planner | Mover
    """What finds the path to a goal. With a `Mover`, agents plan round each other. Default: the cheapest path."""
    on_added: Callable[[Agent, list[PathEvent]], object]
    """Hears of the events of a new path, before the agent walks any of it."""
    on_dropping: Callable[[Agent, list[PathEvent], DropReason], object]
    want_events: bool
    """Paths have events even without those two. Default: False."""


class Profiling(CrowdCore):
    """The profiles of a `Crowd`."""

    _threads: int
    _profiles: dict[int, tuple[ProfileSettings, Callbacks]]
    _kept: dict[int, object]  # what the profiles point to, by its `id`; the `Owner` has it too

    def add_profile(self, **settings: Unpack[ProfileSettings]) -> int:
        """Returns its number, for agents and paths. A crowd begins with profile 0, which has the defaults."""
        return self._put_profile(None, settings)

    def set_profile(self, profile: int, **settings: Unpack[ProfileSettings]) -> None:
        """Replaces a profile, also 0. Its agents plan afresh, so call it too when your functions' answers change.

        As in `add_profile`, an exception from one of those functions comes out of the call, and the change stands.
        """
        self._put_profile(whole(profile, "profile"), settings)

    def _put_profile(self, number: int | None, settings: ProfileSettings) -> int:
        callbacks = Callbacks(self._callbacks)
        definition, key = self._profile_def(settings, callbacks), id(callbacks.kept)
        with self._owner.write() as crowd, self._callbacks:
            self._kept[key] = callbacks.kept
            if number is None:
                number = int(lib.bw_crowd_add_profile(crowd, definition))
            elif lib.bw_crowd_set_profile(crowd, number, definition):
                number = lib.BW_NONE
            if number == lib.BW_NONE:
                del self._kept[key]
                raise failure_of(crowd)
            old, self._profiles[number] = self._profiles.get(number), (settings, callbacks)
            if old:
                del self._kept[id(old[1].kept)]
            return number

    def _profile_def(self, settings: ProfileSettings, callbacks: Callbacks) -> CData:
        definition, special = make_def("profile"), ("traversal", "planner", "on_added", "on_dropping")
        set_fields(definition, ProfileSettings, {name: v for name, v in settings.items() if name not in special})
        if (rules := settings.get("traversal")) is not None:
            definition.traversal = c_traversal(rules, callbacks)
            if rules._calls_back and self._threads != 1:
                raise ArgumentError("a traversal with functions needs a crowd with threads=1; give it `costs` instead")
        if isinstance(planner := settings.get("planner"), Mover):
            definition.table, definition.table_user = lib.bw_mang_table(), callbacks.keep(planner._to_c(NULL))
        elif planner is not None:
            definition.table, definition.table_user = table_for(planner, callbacks)
        self._observe(definition, settings, callbacks)
        return definition

    def _observe(self, definition: CData, settings: ProfileSettings, callbacks: Callbacks) -> None:
        def added(_: CData, agent: CData, c: CData, count: int) -> None:
            events = [path_event_of(c[i]) for i in range(count)]
            with self._owner.pause():
                settings["on_added"](Agent(self, number_of(agent)), list(events))
            for i, event in enumerate(events):
                c[i].is_check_point = bool(event.is_check_point)

        def dropping(_: CData, agent: CData, c: CData, count: int, reason: int) -> None:
            events = [path_event_of(c[i]) for i in range(count)]
            with self._owner.pause():
                settings["on_dropping"](Agent(self, number_of(agent)), events, DropReason(reason))

        if settings.get("on_added") is not None:
            callbacks.wrap_field(definition, "on_added", added)
        if settings.get("on_dropping") is not None:
            behind_gate = callbacks.keep(ffi.new("bw_profile_def *"))
            callbacks.wrap_field(behind_gate, "on_dropping", dropping)
            definition.on_dropping, definition.observer_user = ffi.addressof(lib, "bwpy_dropping_gate"), behind_gate
