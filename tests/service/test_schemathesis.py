"""Schemathesis against a real server, over every route. ``--full`` adds its boundary and stateful phases."""

import subprocess
import sys

from tests.service.playing import TRIANGLE, Table

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def test_no_request_gets_a_500_or_a_reply_outside_the_schema(start_server, db_url, full_size, tmp_path):
    # Imports run in the background and can fill the queue on a slow machine. Schemathesis takes that 503 for a fault.
    server = start_server(*(("--db", db_url) if db_url else ()), env={"LADON_MAX_WAITING_VIDEOS": "1000"})
    # With ids and a token that exist, requests reach the code behind the first 404.
    table = Table(server.http)
    table.play_until("reveal")
    gesture = server.http.post("/v1/gestures", json={"label": "triangle", "writer": "Аня", "strokes": TRIANGLE}).json()
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [parameters]
        "path.game_id" = "{table.id}"
        "query.demo" = false

        [[operations]]
        include-path-regex = "verdict|undo"
        parameters = {{ "path.gesture_id" = "{gesture["id"]}" }}
        """
    )
    size = ["--max-examples=30"] if full_size else ["--max-examples=3", "--phases=examples,fuzzing"]
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *size),
        f"--checks={','.join(CHECKS)}",
        f"--header=Authorization: Bearer {table.tokens[None]}",
        f"--header=X-API-Key: {server.owner['X-API-Key']}",
        "--seed=7",
        "--generation-database=none",
        "--suppress-health-check=all",
        "--request-timeout=180",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    failures = [line for line in server.log.splitlines() if '"level": "error"' in line]
    assert (done.returncode, failures) == (0, []), done.stdout + done.stderr
    assert '"route": "/v1/games/{game_id}/moves"' in server.log
    print(done.stdout)
