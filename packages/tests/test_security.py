"""TLS and tokens."""

import subprocess
from pathlib import Path

import pytest

from conftest import OpenWorld
from network import Name
from scene import AT_POST, DEADLINE_EXCEEDED, HIT, UNAUTHENTICATED, UNAVAILABLE
from server import Server, patiently

TOKEN = "a-token-for-these-tests"
NAMES = {
    # Over 127 bytes, so that the list's length takes DER's long form.
    "localhost": "DNS:padding.example," * 10 + "DNS:aim,DNS:localhost,IP:127.0.0.1",
    "elsewhere": "DNS:elsewhere,DNS:*.localhost,DNS:localhost.example,IP:127.0.0.2",
}


@pytest.fixture(scope="module")
def keys(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with two authorities of the same name, and the first one's server certificates."""
    folder = tmp_path_factory.mktemp("keys")

    def certify(name: str, subject: str, *flags: str) -> None:
        # Mono's X509Chain cannot read an elliptic-curve key.
        key = ["-newkey", "rsa:2048", "-nodes"]
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem", "-subj", f"/CN={subject}"]
        command = ["openssl", "req", "-x509", "-days", "1", *key, *files, *flags]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    certify("ca", "authority")
    certify("other-ca", "authority")
    certify("intermediate", "intermediate", "-CA", "ca.pem", "-CAkey", "ca.key")
    for host, names in NAMES.items():
        leaf = ["-addext", "basicConstraints=CA:FALSE", "-addext", f"subjectAltName={names}"]
        certify(host, host, "-CA", "intermediate.pem", "-CAkey", "intermediate.key", *leaf)
        with (folder / f"{host}.pem").open("a") as chain:
            chain.write((folder / "intermediate.pem").read_text())
    (folder / "tokens").write_text(TOKEN + "\n")
    return folder


def serve(server: Server, keys: Path, host: str = "localhost") -> str:
    tls = ["--tls-cert", keys / f"{host}.pem", "--tls-key", keys / f"{host}.key"]
    server.start(*tls, "--token-file", keys / "tokens")
    return server.address.replace("127.0.0.1", "localhost")


def test_only_the_right_token_gets_in(server: Server, keys: Path, open_world: OpenWorld) -> None:
    address = serve(server, keys)
    bundle = (keys / "other-ca.pem").read_text() + (keys / "ca.pem").read_text()
    answer = open_world(address, caCert=bundle, token=TOKEN).answer(AT_POST)
    assert answer.get("response", {}).get("outcome") == HIT, answer
    answer = open_world(server.address, caCert=bundle, token="wrong").answer(AT_POST)
    assert answer["error"]["code"] == UNAUTHENTICATED


def test_a_short_name_is_the_one_that_the_certificate_must_have(
    server: Server, keys: Path, open_world: OpenWorld, tmp_path: Path
) -> None:
    serve(server, keys)
    authority = (keys / "ca.pem").read_text()
    for host, expected in [("aim", "response"), ("gun", "error")]:
        name = Name(tmp_path, host)
        name.point_at("127.0.0.1")
        address = f"{host}:{server.port}"
        world = open_world(address, within=name.within, caCert=authority, token=TOKEN)
        assert expected in world.answer(AT_POST)


@pytest.mark.parametrize(
    ("host", "authority"), [("localhost", "other-ca"), ("elsewhere", "ca"), ("localhost", None)]
)
def test_an_untrusted_server_gets_no_call(
    server: Server, keys: Path, open_world: OpenWorld, host: str, authority: str | None
) -> None:
    address = serve(server, keys, host)
    trust = {"caCert": (keys / f"{authority}.pem").read_text()} if authority else {}
    error = open_world(f"https://{address}", token=TOKEN, **trust).answer(AT_POST)["error"]
    assert error["code"] == UNAVAILABLE
    assert server.metric("leadshot_open_worlds") == 0


def test_a_handshake_that_hangs_times_out(
    server: Server, keys: Path, open_world: OpenWorld
) -> None:
    address = serve(server, keys)
    with server.frozen():
        world = open_world(address, caCert=(keys / "ca.pem").read_text(), token=TOKEN, timeout=1)
        for _ in patiently("the call to fail"):
            world.tick()
            if world.errors:
                break
        assert world.codes() == {DEADLINE_EXCEEDED}
    assert world.response(AT_POST)["outcome"] == HIT
