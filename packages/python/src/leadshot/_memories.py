"""What the server has learnt of each name: when to save it, and giving it to the next world."""

from dataclasses import dataclass

from .v1 import aim_pb2 as pb

# Seconds from a name's first observation to its first save, and so on. The last one repeats.
SAVE_WAITS = (5, 5, 10, 20, 60)
# Seconds between routine saves, so that names which began together do not slow a run of calls.
SAVE_GAP = 0.25
# Seconds for which a name must be out of use before it makes way for another.
IDLE = 10
# A name is set aside after this many failed calls in a row, which may be due to its memory's size.
MAX_FAILURES = 3
MAX_BYTES = 1 << 20


@dataclass
class Entry:
    name: str
    used_at: float
    save_at: float
    data: bytes | None = None
    # Whether the server's world has yet to be given `data`.
    unsent: bool = False
    # It grows as the server learns. The other two are values that it has had.
    version: int = 0
    saved_version: int = 0
    wanted_version: int = 0
    saves: int = 0
    failures: int = 0

    @property
    def is_set_aside(self) -> bool:
        return self.failures >= MAX_FAILURES

    @property
    def is_wanted(self) -> bool:
        return self.wanted_version > self.saved_version and not self.is_set_aside


class Memories:
    """A call restores or saves at most one memory, which bounds its size and its time."""

    def __init__(self, max_memories: int) -> None:
        self._max_memories = max_memories
        self._entries: dict[str, Entry] = {}
        # The game's time that has passed, which goes on even if its clock is set back.
        self._clock = 0.0
        self._now: float | None = None
        self._next_save_at = self._full_until = 0.0
        self._in_flight: Entry | None = None
        self._version_in_flight = 0

    @property
    def kept(self) -> dict[str, bytes]:
        return {name: e.data for name, e in self._entries.items() if e.data is not None}

    @property
    def is_saving(self) -> bool:
        return any(entry.is_wanted for entry in self._entries.values())

    def advance(self, now: float) -> None:
        self._clock += 0.0 if self._now is None else max(0.0, now - self._now)
        self._now = now

    def mark_unsent(self) -> None:
        """Takes the server's world to be empty."""
        self._in_flight = None
        for entry in self._entries.values():
            entry.unsent, entry.failures = entry.data is not None, 0

    def observe(self, name: str) -> None:
        if name and (entry := self._entries.get(name) or self._add(name)):
            entry.used_at = self._clock
            entry.version += 1

    def restore(self, name: str, data: bytes) -> None:
        if not name or len(data) > MAX_BYTES:
            raise ValueError("a memory needs a name, and has at most 1 MiB")
        # With a new entry, the call in flight cannot overwrite or drop this memory.
        self._entries.pop(name, None)
        entry = self._add(name)
        if entry is None:
            raise ValueError(f"more than max_memories, {self._max_memories}, are in use")
        entry.data, entry.unsent = bytes(data), True

    def save(self) -> None:
        for entry in self._entries.values():
            if entry.version > 0:
                # Fired shots teach it too, so it may have changed with no observation.
                entry.wanted_version = entry.version = entry.version + 1
                entry.failures = min(entry.failures, MAX_FAILURES - 1)

    def take_restore(self) -> pb.InterceptStreamRequest | None:
        """Returns a tick that restores a memory, if one is waiting."""
        unsent = [e for e in self._entries.values() if e.unsent and not e.is_set_aside]
        if not unsent:
            return None
        entry = self._in_flight = max(unsent, key=lambda entry: entry.used_at)
        return pb.InterceptStreamRequest(restore=[pb.Memory(name=entry.name, data=entry.data)])

    def take_save(self) -> list[str]:
        """Returns the name to save now, if there is one."""
        due = (entry for entry in self._entries.values() if self._is_due(entry))
        entry = min(due, key=lambda entry: entry.save_at, default=None)
        if entry is None:
            return []
        entry.saves = min(entry.saves + 1, len(SAVE_WAITS) - 1)
        entry.save_at = self._clock + SAVE_WAITS[entry.saves]
        self._next_save_at = self._clock + SAVE_GAP
        self._in_flight, self._version_in_flight = entry, entry.version
        return [entry.name]

    def answer(self, tick: pb.InterceptStreamResponse) -> None:
        """Takes what a call brought back, and adds the memory's name to any error about it."""
        entry, self._in_flight = self._in_flight, None
        if entry is None:
            return
        refusal = next((e for e in tick.errors if e.field.startswith(("restore[", "save["))), None)
        if refusal is not None:
            refusal.message = f'the memory of "{entry.name}" was refused: {refusal.message}'
        entry.failures = 0
        if not entry.unsent:
            entry.saved_version = self._version_in_flight
            entry.data = tick.saved[0].data if tick.saved else entry.data
        elif refusal is None:
            entry.unsent = False
        elif refusal.field.endswith(".data"):
            entry.data, entry.unsent = None, False
        else:
            # The memory is sound, and another world may have room for it.
            entry.failures = MAX_FAILURES

    def fail(self, error: pb.RequestError) -> list[pb.RequestError]:
        """Takes a failed call, and returns an error if that sets a name aside."""
        entry, self._in_flight = self._in_flight, None
        if entry is None:
            return []
        entry.failures += 1
        message = f'the memory of "{entry.name}" is set aside: {error.message}'
        return [pb.RequestError(code=error.code, message=message)] if entry.is_set_aside else []

    def _is_due(self, entry: Entry) -> bool:
        # A save before the restore would put what little the new world knows in the memory's place.
        if entry.unsent or entry.is_set_aside or entry.version == entry.saved_version:
            return False
        return entry.is_wanted or self._clock >= max(entry.save_at, self._next_save_at)

    def _add(self, name: str) -> Entry | None:
        if len(self._entries) >= self._max_memories and not self._make_room():
            return None
        entry = self._entries[name] = Entry(name, self._clock, self._clock + SAVE_WAITS[0])
        return entry

    def _make_room(self) -> bool:
        if not self._entries or self._clock < self._full_until:
            return False
        oldest = min(self._entries.values(), key=lambda entry: entry.used_at)
        self._full_until = oldest.used_at + IDLE
        if self._clock < self._full_until:
            return False
        del self._entries[oldest.name]
        return True
