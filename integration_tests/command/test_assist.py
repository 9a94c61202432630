import json
import os
import re
import signal
import threading
import time
from contextlib import ExitStack
from email.utils import formatdate

import duckdb
import pytest

from integration_tests.command.conftest import held_by_another_process
from integration_tests.command.server import ANSWER, completion, serving
from integration_tests.command.world import INJECTION, PAIR_COUNT, PATIENT_SECRETS
from onefold.inspection.assist.answers import read_answer, read_usage
from onefold.inspection.assist.endpoint import asked_delay, is_this_machine
from onefold.inspection.assist.store import read_suggestions
from onefold.inspection.reading.reviews import read_reviews
from testbed import warm_dbt

KEY = "secret-key-for-this-endpoint"


@pytest.fixture
def server(restored):
    with serving() as server:
        yield server


def arguments(server):
    return [
        "assist",
        "--endpoint",
        server.url,
        "--model",
        "tiny",
        "--entity-type",
        "patient",
    ]


@pytest.fixture
def assist(onefold, server):
    return lambda *options: onefold(*arguments(server), *options)


@pytest.fixture
def stored(found):
    def read():
        with found.connect() as warehouse:
            return warehouse.rows("from $onefold__suggestions order by suggested_at")

    return read


def test_stores_what_was_sent_and_said_and_what_it_cost(assist, server, stored):
    result = assist("--prices", "2", "10")
    assert result.exit_code == 0
    assert "5 calls, 5,250 tokens, costing 0.0125." in result.stdout
    assert [json.loads(row["request"]) for row in stored()] == list(
        map(json.loads, server.bodies)
    )
    assert {
        (row["model"], row["response"], row["cost"], row["verdict"]) for row in stored()
    } == {("tiny", completion()[2], 0.0025, "related")}


def test_a_suggestion_is_read_from_its_reviews_side(assist, found):
    assist()
    with found.connect() as warehouse:
        reviews = read_reviews(warehouse, entity_type="patient")
        suggestions = read_suggestions(warehouse, [each.review_id for each in reviews])
    for review in reviews:
        suggestion = suggestions[review.review_id]
        is_as_asked = review.left_entity_id < review.right_entity_id
        assert suggestion.left_entity_id == review.left_entity_id
        assert suggestion.relation == ("parent_of" if is_as_asked else "subsidiary_of")
    assert suggestion.credit("ana") == "ana, accepting a suggestion by tiny"


def test_a_rerun_goes_on_from_the_cap_and_pays_for_nothing_twice(assist, server):
    assert assist("--max-calls", "2", "--json").json["stopped_by"] == "max_calls"
    assert len(server.bodies) == 2
    assert assist("--json").json["already_answered"] == 2
    assert assist("--json").json["calls"] == 0
    assert len(set(server.bodies)) == len(server.bodies) == PAIR_COUNT
    assert assist("--model", "other", "--json").json["calls"] == PAIR_COUNT


def test_an_answer_serves_an_equal_question_under_a_new_review(
    assist, server, found, stored
):
    assist()
    with duckdb.connect(found.database) as connection:
        connection.execute(
            f"update {found.relations['onefold__reviews']} set review_id = md5(review_id)"
        )
    assert assist("--json").json["calls"] == 0
    assert [row["cost"] for row in stored()] == [None] * PAIR_COUNT + [0] * PAIR_COUNT


def test_a_dry_run_shows_exactly_what_a_run_sends(assist, server, stored):
    preview = assist("--dry-run", "--json").json["requests"]
    assert not server.bodies
    assert not stored()
    assist()
    assert list(preview.values()) == list(map(json.loads, server.bodies))
    assert assist("--dry-run", "--json").json["requests"] == {}


def test_no_local_value_is_sent_and_values_stay_data(assist, server):
    assist()
    sent = "".join(server.bodies)
    assert "ssn" not in sent
    assert not any(
        secret.replace("-", "") in re.sub(r"\D", "", sent) for secret in PATIENT_SECRETS
    )

    (body,) = (each for each in server.bodies if "Marsh" in each)
    system, user = json.loads(body)["messages"]
    document = json.loads(user["content"])
    notes = {
        record["values"]["note"] for record in document["left"] + document["right"]
    }
    assert notes == {
        INJECTION,
        "Gave SSN [withheld], not [withheld]. A neighbour has SSN[withheld]",
    }
    assert "<|" not in user["content"]
    assert "Marsh" not in system["content"]


def test_the_clients_variables_name_no_endpoint(onefold, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = onefold("assist", "--model", "tiny")
    assert (result.exit_code, server.bodies) == (2, [])
    assert "There is no default" in result.stderr


def test_only_a_key_that_was_named_is_sent(assist, server, monkeypatch):
    with serving() as other:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient")
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OURS", KEY)
        assist("--max-calls", "1")
        assist("--max-calls", "1", "--api-key-env", "OURS")
    assert [each["Authorization"] for each in server.headers] == [None, f"Bearer {KEY}"]
    assert "ambient" not in "".join(map(str, server.headers))
    assert not other.bodies


def test_a_redirect_is_not_followed(assist, server):
    with serving() as other:
        server.script = [(307, {"Location": f"{other.url}/chat/completions"}, "")]
        result = assist()
    assert (result.exit_code, len(server.bodies), other.bodies) == (1, 1, [])


def test_a_refused_key_stops_the_run_and_is_never_printed(assist, server, monkeypatch):
    monkeypatch.setenv("OURS", KEY)
    server.script = [(401, {}, f"Wrong key {KEY}")]
    results = [assist("--api-key-env", "OURS"), assist("--api-key-env", KEY)]
    assert [each.exit_code for each in results] == [1, 2]
    assert len(server.bodies) == 1
    assert not any(KEY in each.output for each in results)


@pytest.mark.parametrize(
    "form", ["{host}/v1", "http://me:pw@{host}/v1", "http://{host}/v1?key=pw", ""]
)
def test_an_endpoint_must_be_a_plain_url(onefold, server, form):
    url = form.format(host=f"127.0.0.1:{server.server_port}")
    result = onefold("assist", "--model", "tiny", "--endpoint", url)
    assert (result.exit_code, server.bodies) == (2, [])
    assert "pw" not in result.output


def test_a_rate_limit_is_waited_out_within_the_cap(assist, server, stored):
    limited = 429, {"Retry-After": "0"}, "{}"
    server.script = [limited, limited]
    assert assist("--max-calls", "4").exit_code == 0
    assert (len(server.bodies), len(stored())) == (4, 2)

    server.script = [limited] * 10
    outcome = assist("--json").json
    assert (outcome["calls"], outcome["stopped_by"], len(stored())) == (
        4,
        "failures",
        2,
    )


@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({}, {"type": "insufficient_quota", "code": "credit_balance_exhausted"}),
        ({}, {"code": "insufficient_quota"}),
        ({"x-should-retry": "false"}, {}),
    ],
)
def test_a_limit_that_no_wait_ends_stops_the_run(assist, server, headers, error):
    server.script = [
        (429, {"Retry-After": "0"} | headers, json.dumps({"error": error}))
    ]
    outcome = assist("--json").json
    assert (outcome["calls"], outcome["stopped_by"]) == (1, "failures")


def test_a_delay_is_read_in_every_form_that_the_client_knows():
    assert asked_delay({"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert asked_delay({"retry-after-ms": "-1", "retry-after": "0.5"}) == 0.5
    assert (
        3000
        < asked_delay({"retry-after": formatdate(time.time() + 3600, usegmt=True)})
        <= 3600
    )
    assert asked_delay({"retry-after": "soon"}) is None


def test_this_machine_is_known_by_all_its_names():
    own = ["localhost", "llm.localhost", "127.0.1.1", "[::1]", "0.0.0.0"]
    others = ["localhost.example", "notlocalhost", "192.0.2.1"]
    assert [
        each for each in own + others if is_this_machine(f"http://{each}:1/v1")
    ] == own


def test_a_time_out_or_an_error_costs_only_its_own_review(assist, server, stored):
    is_over = threading.Event()
    server.script = [
        completion(),
        lambda: is_over.wait(30) and completion(),
        (500, {}, "down"),
    ]
    result = assist("--timeout", "2")
    is_over.set()
    assert (result.exit_code, len(stored())) == (1, PAIR_COUNT - 2)
    assert "Raise --timeout" in result.stderr
    assert assist("--json").json["calls"] == 2


def test_a_malformed_answer_is_kept_and_asked_again_only_on_request(
    assist, server, stored
):
    server.script = [completion("I cannot say."), completion(), (200, {}, "<html>")]
    assert assist().exit_code == 1
    first, _, third, *_ = stored()
    assert (first["verdict"], first["input_tokens"], third["response"]) == (
        None,
        1000,
        "<html>",
    )
    assert assist("--json").json["calls"] == 0
    assert assist("--retry-unreadable", "--json").json["calls"] == 2
    assert assist("--retry-unreadable", "--json").json["calls"] == 0


def test_three_failures_in_a_row_stop_the_run(assist, server):
    server.script = [completion("?")] * PAIR_COUNT
    assert assist("--json").json["calls"] == 3


@pytest.mark.parametrize(
    ("content", "verdict", "relation"),
    [
        (f"Sure:\n```json\n{json.dumps(ANSWER)}\n```", "related", "parent_of"),
        (f"<think>{{hm}}</think>{json.dumps(ANSWER)}", "related", "parent_of"),
        (ANSWER | {"verdict": " Same"}, "same", None),
        (ANSWER | {"relation": "son_of_kit_marsh"}, "related", "related_to"),
        (ANSWER | {"verdict": "maybe"}, None, None),
        (ANSWER | {"confidence": 80}, None, None),
        ('{"reason": "cut sho', None, None),
        (None, None, None),
    ],
)
def test_reads_answers_as_models_write_them(content, verdict, relation):
    answer = read_answer(completion(content)[2])
    assert (answer.verdict, answer.relation) == (verdict, relation)


def test_reads_a_reply_that_is_a_list_of_parts():
    text = json.dumps(ANSWER)
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "{"}]},
        {"type": "reasoning", "text": '{"verdict": "same"}'},
        {"type": "text", "text": text[:20]},
        {"type": "text", "text": text[20:]},
    ]
    assert read_answer(completion(parts)[2]) == read_answer(completion()[2])


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"message": {"content": [{"type": "refusal", "refusal": "No."}]}}, "refused"),
        ({"message": {"content": None, "refusal": "Not this."}}, "refused: Not this."),
        ({"message": {"content": '{"rea'}, "finish_reason": "length"}, "cut short"),
        ({"message": {}, "finish_reason": "content_filter"}, "content filter"),
    ],
)
def test_names_why_there_is_no_answer(choice, cause):
    assert cause in read_answer(json.dumps({"choices": [choice]})).reason


def test_a_cost_in_another_form_does_not_lose_the_tokens():
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "cost": {"total": 1}}
    assert vars(read_usage(json.dumps({"usage": usage}))) == usage | {"cost": None}


def test_an_answer_outwaits_a_build(assist, server, built, stored):
    """The other process also shows that the file is free during a call."""
    holding = ExitStack()

    def answer_during_a_build():
        holding.enter_context(held_by_another_process(built.database))
        threading.Timer(1, holding.close).start()
        return completion()

    server.script = [answer_during_a_build]
    result = assist("--max-calls", "1")
    assert "The warehouse is busy" in result.stderr
    assert len(stored()) == 1


def test_ctrl_c_keeps_the_answer_under_way(server, built, stored):
    def interrupt():
        os.kill(process.pid, signal.SIGINT)
        assert any("Stopping" in line for line in output)
        return completion()

    server.script = [completion(), interrupt]
    command = warm_dbt.started(
        built.folder, *arguments(server), program=warm_dbt.onefold
    )
    with command as (process, output):
        process.join(120)
    assert process.exitcode == 130
    assert len(server.bodies) == len(stored()) == 2


def test_only_a_whole_build_purges_and_only_what_quotes_a_deleted_row(
    assist, built, stored
):
    assist()
    with duckdb.connect(built.database) as connection:
        connection.execute("delete from raw.patients where name = 'Kim Marsh'")
    selection = "--select", "+onefold__suggestions", "--exclude", "resource_type:test"
    built.build(*selection, "--empty")
    assert len(stored()) == PAIR_COUNT
    built.build(*selection, "--full-refresh")
    assert len(stored()) == PAIR_COUNT - 1
    assert "Marsh" not in str(stored())
