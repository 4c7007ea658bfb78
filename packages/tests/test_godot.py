"""What only the Godot addon has to cope with."""

import shutil
import subprocess
from pathlib import Path

import pytest

from remote import RemoteWorld, installed
from scene import AT_POST, ball
from server import PATIENCE, Server, patiently

EXTENSION = "addons/leadshot/leadshot.gdextension"
MAIN = """extends SceneTree
func _init():
    var answer := await LeadshotEngine.new().intercept({})
    print(LeadshotWorld.vector({"y": 2}), " ", answer.error.code)
    quit()
"""


@pytest.mark.parametrize("runtime", ["godot"])
def test_a_large_call_leaves_in_one_tick_though_a_poll_writes_one_record(
    server: Server, world: RemoteWorld
) -> None:
    world.response(AT_POST)
    world.call("writeOneRecordAPoll")
    answered = 'leadshot_calls_total{method="TickWorld"'
    before = server.metric(answered)
    world.call_all([["putObstacle", ball(str(number), 20)] for number in range(2000)])
    world.tick()
    for _ in patiently("the call to arrive with no further tick"):
        if server.metric(answered) > before:
            break
    assert "blockedBy" in world.response(AT_POST)


def test_an_imported_project_knows_the_classes_by_name(tmp_path: Path) -> None:
    shutil.copytree(installed() / "godot/addons", tmp_path / "addons")
    shutil.copy(installed() / "godot/project.godot", tmp_path)
    (tmp_path / "main.gd").write_text(MAIN)
    # Godot 4.6 crashes at the end of a headless import that finds an extension for the first time.
    (tmp_path / ".godot").mkdir()
    (tmp_path / ".godot/extension_list.cfg").write_text(f"res://{EXTENSION}\n")
    godot = ["env", f"HOME={tmp_path}", "godot4", "--headless", "--no-header"]
    subprocess.run([*godot, "--import"], cwd=tmp_path, check=True, timeout=4 * PATIENCE)
    output = subprocess.check_output([*godot, "-s", "main.gd"], cwd=tmp_path, timeout=PATIENCE)
    assert output == b"(0.0, 2.0, 0.0) 3\n"
