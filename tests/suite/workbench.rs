//! The workbench's server, without a browser. `.ci/checks/test_workbench.py` drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::game_files::fair;
use crate::sandbox::{Sandbox, number};

/// A server of the test's own, on a free port.
struct Workbench {
    process: Child,
    host: String,
    secret: String,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Workbench {
    fn start(sandbox: &Sandbox, scenario: &str) -> Self {
        let mut command = sandbox.command(&format!("serve {scenario} --port 0 --no-open"));
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let address = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        Self {
            process,
            host: parts[2].into(),
            secret: parts[3].into(),
        }
    }

    /// HTTP/1.0, so that the body comes whole and ends with the connection.
    fn send(&self, path: &str, headers: &str, body: &[u8]) -> TcpStream {
        let (mut stream, method) = (
            TcpStream::connect(&self.host).unwrap(),
            if body.is_empty() { "GET" } else { "POST" },
        );
        write!(
            stream,
            "{method} {path} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n",
            body.len()
        )
        .unwrap();
        stream.write_all(body).unwrap();
        stream
    }

    fn send_as_page(&self, path: &str, body: &[u8]) -> TcpStream {
        self.send(
            &format!("/{}/{path}", self.secret),
            &format!("Host: {}\r\n", self.host),
            body,
        )
    }

    fn get(&self, path: &str) -> Response {
        self.send_as_page(path, b"").into()
    }

    fn begin(&self, settings: &Json, ask: &Json) -> TcpStream {
        self.send_as_page(
            "ask",
            json!({"settings": settings, "ask": ask})
                .to_string()
                .as_bytes(),
        )
    }

    fn lines(&self, settings: &Json, ask: &Json) -> Vec<Json> {
        let Response { status, body, .. } = self.begin(settings, ask).into();
        assert_eq!(status, 200, "{body}");
        body.lines()
            .map(|line| serde_json::from_str::<Json>(line).unwrap())
            .collect()
    }

    fn answers(&self, settings: &Json, ask: &Json) -> Vec<Json> {
        let lines = self
            .lines(settings, ask)
            .into_iter()
            .filter(|line| line.get("progress").is_none());
        lines
            .map(|line| {
                line.get("answer")
                    .unwrap_or_else(|| panic!("{line}"))
                    .clone()
            })
            .collect()
    }

    fn answer(&self, settings: &Json, ask: &Json) -> Json {
        self.answers(settings, ask).pop().unwrap()
    }

    fn problem(&self, settings: &Json, ask: &Json) -> Json {
        self.lines(settings, ask)
            .pop()
            .unwrap()
            .get("problem")
            .unwrap()
            .clone()
    }

    fn wait_for_jobs(&self, running: usize) {
        let started = Instant::now();
        while self.get("jobs").body != format!(r#"{{"running":{running}}}"#) {
            assert!(started.elapsed().as_secs() < 120, "never {running} jobs");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl From<TcpStream> for Response {
    fn from(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }
}

fn started() -> (Sandbox, Workbench) {
    let sandbox = Sandbox::new();
    let workbench = Workbench::start(&sandbox, "");
    (sandbox, workbench)
}

fn live() -> Json {
    json!({"live": {"pinned": null}})
}

fn play(game: u64, (after, luck): (u64, u32), choices: &[&str], odds: bool) -> Json {
    let takeover = json!({"seat": 0, "after": after, "luck": luck, "choices": choices});
    json!({"play": {"game": game.to_string(), "takeover": takeover, "odds": odds}})
}

#[test]
fn it_answers_only_with_the_secret_and_a_loopback_host() {
    let (sandbox, workbench) = started();
    let Workbench { host, secret, .. } = &workbench;
    let (port, own) = (
        host.strip_prefix("127.0.0.1:").unwrap(),
        format!("Host: {host}\r\n"),
    );
    let status =
        |path: &str, headers: &str| Response::from(workbench.send(path, headers, b"")).status;
    let start = format!("/{secret}/start");
    for headers in [
        &own,
        &format!("Host: localhost:{port}\r\n"),
        &format!("{own}Origin: http://{host}\r\n"),
    ] {
        assert_eq!(status(&start, headers), 200, "{headers}");
    }
    let names = ["other.test", "localhost.other.test", "127.0.0.1.other.test"];
    let origins = ["http://other.test", "null", "http://127.0.0.1:1"];
    let foreign = names
        .map(|name| format!("Host: {name}:{port}\r\n"))
        .into_iter();
    for headers in foreign
        .chain(origins.map(|origin| format!("{own}Origin: {origin}\r\n")))
        .chain([String::new()])
    {
        assert_eq!(status(&start, &headers), 403, "{headers}");
    }
    let another = Workbench::start(&sandbox, "");
    for wrong in ["", &secret[1..], &format!("{secret}0"), &another.secret] {
        assert_eq!(status(&format!("/{wrong}/start"), &own), 403, "{wrong}");
    }
    let head = workbench.get("").head;
    assert!(
        head.contains("default-src 'none'; script-src 'self'") && !head.contains("access-control"),
        "{head}"
    );
}

#[test]
fn no_request_reads_a_file_of_the_server() {
    let (sandbox, workbench) = started();
    sandbox.output("init raptor .");
    let strategy = sandbox
        .list("")
        .into_iter()
        .find(|name| name.starts_with("my"))
        .unwrap();
    for name in [
        strategy.clone(),
        sandbox.path(&strategy).display().to_string(),
    ] {
        sandbox.output(&format!("run raptor --games 10 --players {name}"));
        workbench.problem(&json!({"game": "raptor", "players": [name]}), &live());
        workbench.problem(
            &json!({"game": "raptor"}),
            &json!({"compare": {"strategies": [name, "rusher"]}}),
        );
        workbench.problem(
            &json!({"game": "raptor"}),
            &json!({"train": {"strategy": name, "vary": []}}),
        );
        workbench.problem(
            &json!({"game": "raptor", "across": [format!("strategy={name},rusher")]}),
            &json!("outline"),
        );
    }
    sandbox.output("run scenario.toml --games 10 --set map.files=map.txt");
    workbench.problem(&json!({"game": "scenario.toml"}), &json!("open"));
    workbench.problem(
        &json!({"game": "raptor", "set": {"map.files": "map.txt"}}),
        &live(),
    );
    let sweep = json!({"sweep": {"vary": ["map.files=map.txt"], "show": []}});
    workbench.problem(&json!({"game": "raptor"}), &sweep);
    let named = json!({"game": "raptor", "set": {"map.files": "map.txt"}});
    assert_eq!(
        workbench.answer(&named, &json!({"read": {"key": "map.files"}})),
        json!({})
    );
    for path in ["map.txt", "web/page/../../map.txt"] {
        assert_eq!(workbench.get(path).status, 404, "{path}");
    }
}

#[test]
fn every_file_of_the_page_is_embedded() {
    let ((_sandbox, workbench), source) =
        (started(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let (mut paths, mut served) = (vec![source.clone()], 0);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path
            .extension()
            .is_some_and(|extension| extension == "js" || extension == "css")
        {
            let name = path.strip_prefix(&source).unwrap().to_str().unwrap();
            assert!(
                workbench.get(name).body == std::fs::read_to_string(&path).unwrap(),
                "{name}"
            );
            served += 1;
        }
    }
    assert!(served > 0);
}

#[test]
fn requests_are_limited_in_size_and_number_and_a_closed_one_is_cancelled() {
    let (_sandbox, workbench) = started();
    let Response { status, body, .. } = workbench
        .send_as_page("ask", &vec![b' '; (4 << 20) + 1])
        .into();
    assert!(status == 413 && body.contains("4 MiB"), "{status} {body}");
    assert_eq!(
        Response::from(workbench.send_as_page("ask", b"{\"settings\": 1}")).status,
        400
    );

    // Together these must leave one of a browser's six connections free, and the tasks must leave
    // room for figures.
    let endless = json!({"game": "pig", "games": "4000M"});
    let mut jobs = Vec::new();
    for (ask, running) in [(json!({"run": {}}), 4), (live(), 5)] {
        jobs.resize_with(running, || workbench.begin(&endless, &ask));
        workbench.wait_for_jobs(running);
        let Response { status, body, .. } = workbench.begin(&endless, &ask).into();
        assert!(
            status == 429 && body.contains("Waiting for other jobs"),
            "{status} {body}"
        );
    }
    assert_eq!(
        workbench.answer(&endless, &json!("outline"))["games"],
        4_000_000_000_u64
    );
    drop(jobs);
    workbench.wait_for_jobs(0);
}

#[test]
fn an_address_without_its_final_slash_keeps_any_prefix_of_its_path() {
    let (_sandbox, workbench) = started();
    let Workbench { host, secret, .. } = &workbench;
    let Response { head, .. } = workbench
        .send(&format!("/{secret}"), &format!("Host: {host}\r\n"), b"")
        .into();
    assert!(head.contains(&format!("location: {secret}/\r\n")), "{head}");
}

#[test]
fn a_port_in_use_and_a_bad_scenario_are_explained() {
    let (sandbox, workbench) = started();
    let port = workbench.host.rsplit(':').next().unwrap();
    let outcome = sandbox.run(&format!("serve --port {port} --no-open"));
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(3), ""));
    assert!(
        outcome.stderr.contains(&format!("port {port} is in use")),
        "{}",
        outcome.stderr
    );
    sandbox.refuses("serve rapter --port 0 --no-open", &["raptor"]);
}

#[test]
fn finished_figures_equal_the_command_line_s() {
    let (sandbox, workbench) = started();
    let tables = [
        (
            "irps",
            "difficulty.ace",
            "20",
            vec!["planner", "greedy", "bully"],
        ),
        ("raptor", "lives", "2", vec!["rusher", "cautious"]),
        ("pig", "goal", "30", vec!["hold20", "pacer"]),
    ];
    for ((game, key, value, players), rotate) in tables.into_iter().zip([true, false, true]) {
        let pinned = json!({"game": game, "players": players, "seed": "9", "games": "9001", "rotate": rotate});
        let mut settings = pinned.clone();
        (settings["set"], settings["goals"]) = (json!({key: value}), json!(["rounds < 12"]));
        let stages = workbench.answers(&settings, &json!({"live": {"pinned": pinned}}));
        assert!(
            stages.len() > 2
                && stages.is_sorted_by_key(|stage| stage["run"]["result"]["games"].as_u64())
        );

        let (last, rotate) = (stages.last().unwrap(), if rotate { "--rotate" } else { "" });
        let flags = format!(
            "{game} --players {} --seed 9 --games 9001 {rotate}",
            players.join(",")
        );
        let run = sandbox.json(&format!(
            "run {flags} --set {key}={value} --goal 'rounds < 12'"
        ));
        assert_eq!(last["run"]["result"], run, "{game}");
        let diff = sandbox.json(&format!("diff {flags} --with {key}={value}"));
        assert_eq!(
            last["changes"]["result"]["metrics"], diff["metrics"],
            "{game}"
        );
        assert!(diff["metrics"]["rounds"]["value"].is_number());
    }
}

#[test]
fn goals_are_judged_at_every_table_and_with_adapting_players_as_run_judges_them() {
    let (sandbox, workbench) = started();
    let cases = [
        (
            "irps",
            "rounds < 14.95",
            json!({"across": ["players=3..5"]}),
            "--across players=3..5",
        ),
        (
            "raptor",
            "death_rate < 30%",
            json!({"adapt": "expert"}),
            "--adapt expert",
        ),
    ];
    for (game, goal, mut settings, flags) in cases {
        settings["game"] = game.into();
        settings["goals"] = json!([goal]);
        settings["games"] = "3001".into();
        settings["players"] = json!(["expert", "expert", "expert"]);
        let stages = workbench.answers(&settings, &live());
        let judged = stages
            .iter()
            .rfind(|stage| stage.get("whole_run").is_some())
            .unwrap();
        let run = sandbox.json(&format!(
            "run {game} --players 'expert*3' --games 3001 --goal '{goal}' {flags}"
        ));
        assert_eq!(
            judged["whole_run"]["result"]["goals"], run["goals"],
            "{game}"
        );
        assert_eq!(run["goals"][0]["goal"], goal);
        // The table of the figures gives no verdict of its own.
        let figures = stages
            .iter()
            .rfind(|stage| stage.get("run").is_some())
            .unwrap();
        assert_eq!(
            (&figures["run"]["goals"], &figures["is_last"]),
            (&json!([]), &json!(true)),
            "{game}"
        );
    }
}

#[test]
fn a_scenario_keeps_who_adapts() {
    let (_sandbox, workbench) = started();
    let files = json!({"own.toml": "game = 'raptor'\nplayers = ['expert*3']\nadapt = 'expert'"});
    let settings = workbench.answer(&json!({"game": "own.toml", "files": files}), &json!("open"));
    let outline = workbench.answer(&settings, &json!("outline"));
    assert!(
        outline["files"]["scenario.toml"]
            .as_str()
            .unwrap()
            .contains("adapt = \"expert\""),
        "{outline}"
    );
}

#[test]
fn a_scenario_comes_back_from_its_downloads_and_its_command() {
    let sandbox = Sandbox::new();
    sandbox.output("init raptor mine");
    let strategy = sandbox
        .list("mine")
        .into_iter()
        .find(|name| name.starts_with("my"))
        .unwrap();
    let rules = "[rules]\nlives = 2\nmap.files = ['map.txt']\n[params]\nseat2.risk = 0.3";
    sandbox.write(
        "mine/own.toml",
        format!("game = 'raptor'\ngames = 900\nplayers = ['{strategy}', 'balanced']\n{rules}"),
    );
    let expected = sandbox.json("run mine/own.toml")["metrics"].take();

    let workbench = Workbench::start(&sandbox, "mine/own.toml");
    let settings =
        serde_json::from_str::<Json>(&workbench.get("start").body).unwrap()["settings"].take();
    assert_eq!(
        workbench.answer(&settings, &live())["run"]["result"]["metrics"],
        expected
    );
    let (outline, elsewhere) = (
        workbench.answer(&settings, &json!("outline")),
        Sandbox::new(),
    );
    for (name, text) in outline["files"].as_object().unwrap() {
        elsewhere.write(name, text.as_str().unwrap());
    }
    assert_eq!(elsewhere.json("run scenario.toml")["metrics"], expected);
    let line = outline["command"]
        .as_str()
        .unwrap()
        .replacen("evenodds", "\"$0\"", 1)
        + " --format json";
    let mut shell = Command::new("sh");
    let printed = shell
        .args(["-c", &line, env!("CARGO_BIN_EXE_evenodds")])
        .current_dir(elsewhere.path(""))
        .output();
    assert_eq!(
        serde_json::from_slice::<Json>(&printed.unwrap().stdout).unwrap()["metrics"],
        expected,
        "{line}"
    );
}

#[test]
fn a_strategy_s_name_does_not_take_the_scenario_s_download() {
    let ((_sandbox, workbench), elsewhere) = (started(), Sandbox::new());
    let files = json!({"scenario.toml": "game = 'pig'\n[decide]\nhold = 'turn_total > 9'\n"});
    let settings = json!({"game": "pig", "players": ["scenario.toml"], "files": files});
    for (name, text) in workbench.answer(&settings, &json!("outline"))["files"]
        .as_object()
        .unwrap()
    {
        elsewhere.write(name, text.as_str().unwrap());
    }
    assert_eq!(
        elsewhere.json("run 2-scenario.toml --games 10")["scenario"]["players"],
        json!(["scenario"])
    );
}

#[test]
fn bad_input_gets_the_terminal_s_words_without_its_flags_and_commands() {
    let (sandbox, workbench) = started();
    let broken = "game = 'pig'\nabout = '🐖'\n[decide]\nhold = 'turn_totl > 3'\n";
    sandbox.write("own.toml", broken);
    let with_file = json!({"game": "pig", "players": ["own.toml"], "files": {"own.toml": broken}});
    let cases = [
        (json!({"game": "pig", "set": {"goal": "0"}}), "--set goal=0"),
        (
            json!({"game": "pig", "goals": ["round < 3"]}),
            "--goal 'round < 3'",
        ),
        (with_file.clone(), "--players own.toml"),
    ];
    for (settings, flags) in cases {
        let problem = workbench.problem(&settings, &json!("outline"));
        let printed = sandbox.run(&format!("run pig {flags}")).stderr;
        assert!(
            printed.starts_with(&format!(
                "error: {}\n",
                problem["message"].as_str().unwrap()
            )),
            "{problem}"
        );
        assert_eq!(
            printed.trim().split_once("= help: ").map(|(_, help)| help),
            problem["help"].as_str()
        );
    }
    for (key, help) in [
        ("lives", json!("it is a key of raptor")),
        ("zzzzzz", Json::Null),
    ] {
        let problem = workbench.problem(
            &json!({"game": "irps", "set": {key: "1"}}),
            &json!("outline"),
        );
        assert_eq!(problem["help"], help);
        sandbox.refuses(&format!("run irps --set {key}=1"), &["`evenodds list"]);
    }
    let pinned = json!({"live": {"pinned": with_file}});
    assert!(
        workbench.problem(&json!({"game": "pig"}), &pinned)["message"]
            .to_string()
            .contains("the pinned version")
    );
    let place = workbench.problem(&with_file, &json!("outline"))["place"].take();
    assert_eq!(
        (&place["line"], &place["line_text"]),
        (&json!(4), &json!("hold = 'turn_totl > 3'"))
    );
    let span = &place["span"];
    let [start, end] = [0, 1].map(|end| number(&span[end]) as usize);
    assert_eq!(
        String::from_utf16(&Vec::from_iter(broken.encode_utf16())[start..end]).unwrap(),
        "turn_totl"
    );
}

#[test]
fn a_watched_game_is_the_one_that_replay_tells() {
    let (sandbox, workbench) = started();
    for game in ["irps", "raptor", "pig"] {
        let played = workbench.answers(&json!({"game": game}), &json!({"watch": {"game": "7"}}))[0]
            ["steps"]
            .take();
        let (told, events) = (
            sandbox.output(&format!("replay {game} --game 7")),
            played["events"].as_array().unwrap(),
        );
        let told = told.split_whitespace().collect::<String>();
        let mut rest = told.as_str();
        for text in events
            .iter()
            .map(|event| &event["text"])
            .chain([&played["ending"]])
        {
            let text: String = text.as_str().unwrap().split_whitespace().collect();
            rest = rest
                .split_once(&text)
                .unwrap_or_else(|| panic!("{game}: {text}"))
                .1;
        }
        assert_eq!(
            played["steps"].as_array().unwrap().last().unwrap()["events"],
            events.len()
        );
    }
}

#[test]
fn the_chances_at_a_fixed_deal_are_the_win_rates_of_a_run() {
    let (sandbox, workbench) = started();
    let map = "* . + . * .\n. * . V . *\n. . * . + .\n. * . . * M\n";
    let board = "['2S 3S AS', '2C 3C AC', '2H 3H AH', '2D 3D AD']";
    let scenarios = [
        format!(
            "game = 'irps'\n[rules]\nboard = {board}\ncharacters = ['3B 2R 1G', '3B 2B 1B', '3R \
             2R 1G', '3Y 2G 1R']"
        ),
        "game = 'raptor'\nplayers = ['rusher', 'balanced', 'racer']\n[rules]\nmap.files = \
         ['m.txt']\nstart.x = 1\nstart.y = 1"
            .into(),
    ];
    for scenario in scenarios {
        let run = sandbox
            .write("m.txt", map)
            .write("own.toml", &scenario)
            .json("run own.toml --games 20k");
        let settings = json!({"game": "own.toml", "files": {"own.toml": scenario, "m.txt": map}});
        let chances = workbench.answer(&settings, &json!({"watch": {"game": "0"}}))["chances"]
            ["result"]["chances"]
            .take();
        for (seat, chance) in (1..).zip(chances[0]["by_seat"].as_array().unwrap()) {
            let rate = &run["metrics"][format!("win_rate.seat{seat}")];
            assert!(
                (number(&chance["value"]) - number(&rate["value"])).abs() < 0.05,
                "{scenario}: {chance} {rate}"
            );
        }
    }
}

#[test]
fn the_odds_of_an_option_match_the_exact_ones() {
    let (_sandbox, workbench) = started();
    // Any roll but a 1 wins. So whoever is about to roll wins p = 5/6 + (1 - p)/6 of the time,
    // which is 6/7.
    let settings = json!({"game": "pig", "set": {"goal": "2"}});
    let asked = (0..).map(|game| workbench.answers(&settings, &play(game, (0, 1), &[], true)));
    let answers = asked
        .take(20)
        .find(|answers| !answers[0]["steps"]["asked"].is_null())
        .unwrap();
    let options = answers[0]["steps"]["asked"]["options"].as_array().unwrap();
    assert_eq!(options.len(), 2);
    for (option, odds) in options.iter().zip(answers[1]["odds"].as_array().unwrap()) {
        let exact = if option["name"] == "yes" {
            1.0
        } else {
            6.0 / 7.0
        };
        assert!(
            (number(&odds["estimate"]["value"]) - exact).abs() < 0.015,
            "{option} {odds}"
        );
    }
}

#[test]
fn the_chance_of_a_first_roll_counts_its_opening_dice() {
    let (_sandbox, workbench) = started();
    // Seat 1 has no pips in spades, so it rolls two dice and the opening die. 108 of their 216
    // throws make 11 or more.
    let board = "['7S 7C AS', '2C 3C AC', '2H 3H AH', '2D 3D AD']";
    let set = json!({"board": board, "characters.seat1": "3R 2R 1R", "opening_dice": "1"});
    for choices in [&[][..], &["lane1"]] {
        let answer = workbench.answer(
            &json!({"game": "irps", "set": set}),
            &play(0, (0, 1), choices, false),
        );
        let option = &answer["steps"]["asked"]["options"][0];
        assert!(
            (number(&option["details"]["chance"]) - 0.5).abs() < 1e-9,
            "{option}"
        );
        assert!(
            (number(&option["features"]["chance"]) - 3.0 / 36.0).abs() < 1e-9,
            "{option}"
        );
    }
}

#[test]
fn a_player_may_take_only_what_is_offered() {
    let ((_sandbox, workbench), settings) = (started(), json!({"game": "irps"}));
    let asked = workbench.answer(&settings, &play(0, (0, 1), &[], false))["steps"]["asked"].take();
    assert_eq!(asked["decision"], "path");
    workbench.answer(
        &settings,
        &play(
            0,
            (0, 1),
            &[asked["options"][2]["name"].as_str().unwrap()],
            false,
        ),
    );
    assert!(
        workbench.problem(&settings, &play(0, (0, 1), &["forward"], false))["message"]
            .to_string()
            .contains("forward")
    );
}

#[test]
fn what_lies_in_the_fog_changes_nothing_that_a_player_is_sent() {
    let (_sandbox, workbench) = started();
    let seen = |north: &str| {
        let map = format!("{north}\n{}", "* . . . . . . . . . . .\n".repeat(11));
        let set = json!({"map.files": "map.txt", "start.x": "2", "start.y": "2"});
        let settings = json!({"game": "raptor", "set": set, "files": {"map.txt": map}});
        workbench.answers(&settings, &play(3, (0, 1), &[], true))
    };
    let one = seen(". . . . . . . . . * + M");
    assert!(one[1]["odds"][0]["value"].is_string());
    assert_eq!(one, seen(". . . . . . . M + * . ."));
    assert_ne!(
        one,
        seen(". . . . . . . . V * + M"),
        "a site shows through the fog"
    );

    // Having watched a game tells nothing of what follows a takeover.
    let ending = |luck| {
        let mut ask = play(3, (5, luck), &[], false);
        ask["play"]["takeover"]["has_left"] = true.into();
        workbench.answer(&json!({"game": "raptor"}), &ask)["steps"].take()
    };
    let [first, second] = [1, 2].map(ending);
    assert_eq!(
        (&first["steps"][0], &first),
        (&second["steps"][0], &ending(1))
    );
    assert_ne!(first["events"], second["events"]);
}

fn last_score(workbench: &Workbench, settings: &Json) -> Json {
    workbench.answer(settings, &live())["run"]["result"]["metrics"]["score"].clone()
}

#[test]
fn a_served_game_file_has_its_controls_and_the_figures_of_the_command_line() {
    let sandbox = fair::fair_in("game/");
    let workbench = Workbench::start(&sandbox, "game/fair.py");
    let start: Json = serde_json::from_str(&workbench.get("start").body).unwrap();
    let game = start["games"].as_array().unwrap().last().unwrap();
    assert_eq!(game["name"], start["settings"]["game"]);
    assert_eq!(game["most_players"], 4);
    assert_eq!(game["keys"][0]["seat_entry"], 3);
    assert_eq!(game["keys"][1]["range"], json!([-1.0, 2.0, 0.01]));

    let mut settings = start["settings"].clone();
    settings["games"] = "3k".into();
    settings["set"] = json!({"prizes.gold_cup.worth": "20"});
    let outline = workbench.answer(&settings, &json!("outline"));
    let taken_away = Sandbox::new();
    for (name, text) in outline["files"].as_object().unwrap() {
        taken_away.write(name, text.as_str().unwrap());
    }
    let command = fair::printed_command(outline["command"].as_str().unwrap());
    let expected = &taken_away.json(command)["metrics"]["score"];
    assert_eq!(last_score(&workbench, &settings), *expected);
}

#[test]
fn a_dropped_game_file_opens_beside_another_of_its_name() {
    let sandbox = fair::fair_in("");
    let workbench = Workbench::start(&sandbox, "fair.py");
    let mut dropped = json!({"game": "fair.py", "files": {"fair.py": fair::GAME}});
    for (name, text) in [
        ("bold.toml", fair::BOLD),
        ("prizes.csv", "Name,Worth,Odds\nPie,5,1"),
    ] {
        dropped["files"][name] = text.into();
    }
    let mut opened = workbench.answer(&dropped, &json!("open"));
    assert_eq!(opened["game"], "fair.py (2)");
    assert!(workbench.get("start").body.contains("prizes.pie.worth"));
    opened["games"] = "100".into();
    assert_eq!(last_score(&workbench, &opened)["value"], 23.0);
    let served = last_score(&workbench, &json!({"game": "fair.py", "games": "1k"}));
    assert!((number(&served["value"]) - 13.0).abs() < 1.0, "{served}");
}

#[test]
fn a_game_file_that_fails_or_loops_leaves_the_server_running() {
    let (_sandbox, workbench) = started();
    let start = "\"\"\"Fail.\"\"\"\nfrom dataclasses import dataclass\n@dataclass\nclass Player:\n    \
                 score: int = 0\ndef play(players):\n";
    for body in [
        "    return players[9]",
        "    while True: players[0].score = 1 - players[0].score",
        "    return play(players) or players[0]",
        "    import os",
    ] {
        let settings = json!({"game": "g.py", "files": {"g.py": format!("{start}{body}\n")}});
        let problem = workbench.problem(&settings, &live());
        assert_eq!(problem["place"]["line"], 7, "{problem}");
        workbench.wait_for_jobs(0);
    }
    let pig = last_score(&workbench, &json!({"game": "pig", "games": "100"}));
    assert!(number(&pig["value"]) > 50.0);
}
