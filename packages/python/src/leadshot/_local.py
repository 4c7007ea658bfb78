"""A World's link to an engine in this process, which answers each call as it is made."""

import contextlib
import secrets
import weakref

from ._asks import Answer, Asks
from ._errors import CLOSED, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, CallError
from ._memories import Memories
from ._native import Native
from ._state import State
from .v1 import aim_pb2 as pb

# These leave the engine's world as it was.
REFUSALS = (INVALID_ARGUMENT, RESOURCE_EXHAUSTED)


class LocalLink:
    delay = 0.0

    def __init__(self, engine: Native, state: State, asks: Asks, memories: Memories) -> None:
        self._engine, self._state, self._asks, self._memories = engine, state, asks, memories
        self._name = secrets.token_hex(16)
        self._sequence = 0
        # Since the last tick.
        self._errors: list[pb.RequestError] = []
        # An engine's worlds never time out, so one that the game drops must end too.
        self._end = weakref.finalize(self, _end_world, engine, self._name)

    def tick(self, now: float) -> tuple[list[Answer], list[pb.RequestError]]:
        answers: list[Answer] = []
        if (failure := self._catch_up()) is not None:
            answers = self._asks.fail_waiting(failure)
        elif self._asks.are_waiting:
            reply = self._call(self._asks.take(now))
            if isinstance(reply, pb.RequestError):
                answers = self._asks.fail_sent(reply)
            else:
                answers = self._asks.answer(reply)
        errors, self._errors = self._errors, []
        return answers, errors

    def flush(self) -> None:
        self._catch_up()

    def close(self) -> None:
        self._end()

    def _catch_up(self) -> pb.RequestError | None:
        """Gives the engine every change and memory, or else returns why it could not."""
        if self._engine.is_closed:
            raise ValueError(CLOSED)
        while self._sequence == 0 or self._state.has_changes:
            reply = self._call(self._state.take_changes())
            if isinstance(reply, pb.RequestError):
                # The good changes went with the bad, so the world must be built again.
                if self._sequence > 0:
                    self._memories.save()
                    self._fetch_memories()
                self._start_again()
                return reply
        while self._sequence > 0 and (restore := self._memories.take_restore()) is not None:
            self._call(restore)
        self._fetch_memories()
        return self._errors[-1] if self._sequence == 0 else None

    def _fetch_memories(self) -> None:
        memories = self._memories
        while self._sequence > 0 and memories.is_saving and (names := memories.take_save()):
            self._call(pb.InterceptStreamRequest(save=names))

    def _call(
        self, tick: pb.InterceptStreamRequest
    ) -> pb.InterceptStreamResponse | pb.RequestError:
        request = pb.TickWorldRequest(
            world=self._name, open=self._sequence == 0, sequence=self._sequence, tick=tick
        )
        try:
            reply = self._engine.call(b"TickWorld", request.SerializeToString())
        except CallError as failure:
            error = pb.RequestError(code=failure.code, message=failure.message, field=failure.field)
            self._errors += (error, *self._memories.fail(error))
            if error.code not in REFUSALS:
                self._start_again()
            return error
        self._sequence += 1
        response = pb.TickWorldResponse.FromString(reply).tick
        self._memories.answer(response)
        self._errors += response.errors
        return response

    def _start_again(self) -> None:
        self._sequence = 0
        self._state.mark_unsent()
        self._memories.mark_unsent()


def _end_world(engine: Native, name: str) -> None:
    # It fails only if the world has gone with its engine, or there never was room for it.
    with contextlib.suppress(CallError, ValueError):
        request = pb.TickWorldRequest(world=name, open=True, close=True)
        engine.call(b"TickWorld", request.SerializeToString())
