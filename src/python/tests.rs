//! Holds optimised code to traced code, and throws damaged programs at the whole pipeline.
//! `.ci/checks/test_game_files.py` holds traced code to CPython.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::typed::{Instruction, Operand, Operation};
use super::*;
use crate::error::ErrorKind;

const HOST: &str = "
from __main__ import Player, play
from _intrinsics import host

@host
def write(text: str) -> None: ...

def output(text, file):
    write(text)

def text_of(value):
    return None

def main():
    play([Player(), Player()])
";

const SUPPORT: Support<'static> = Support {
    modules: &[("_host", HOST)],
    host_functions: &["write"],
    entries: &[("_host", "main")],
};

const DIALECT: Dialect = Dialect {
    package: "game",
    exports: &[],
    declarations: &[],
    lazy_keywords: &[],
    import_advice: &[],
};

/// What a program has printed.
#[derive(Default)]
struct Page(String);

impl Host for Page {
    fn call(&mut self, _function: usize, call: &mut HostCall<'_>) -> Result<Scalar> {
        self.0.push_str(call.word(0));
        if self.0.len() > 1 << 20 {
            return Err(crate::error::Error::input("the page is full"));
        }
        Ok(Scalar::Whole(0))
    }
}

/// Compiles as [`compile`] does, but keeps `print` in either mode.
fn compile_with_print(text: &str, mode: Mode) -> Result<Program> {
    let module = Module::parse(&Source::new("test.py", text), DIALECT)?;
    let purpose = Purpose::Code(mode);
    let mut program = with_checker(&module, &SUPPORT, purpose, |checker| checker.into_program())?;
    for block in program
        .functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
    {
        for instruction in &mut block.instructions {
            if instruction.operation == Operation::IsTraced {
                *instruction = Instruction::copy(instruction.outputs[0], Operand::Whole(1));
            }
        }
    }
    typed::optimise(&mut program, mode);
    native::compile(program, mode, module.source())
}

/// What each of two runs on one machine prints, and how it ends.
fn run_twice(program: &Program, cancelled: bool) -> [(String, Result<i64, Halt>); 2] {
    program.with_machine(&AtomicBool::new(cancelled), |machine| {
        let mut started = machine.start(&mut Page::default());
        [(); 2].map(|()| {
            let mut page = Page::default();
            machine.reset();
            let result = std::mem::replace(&mut started, Ok(()));
            let result = result.and_then(|()| machine.call(0, &[], &mut page));
            (page.0, result)
        })
    })
}

/// Returns whether the program was accepted.
fn assert_modes_agree(text: &str) -> bool {
    let traced = match compile_with_print(text, Mode::Traced) {
        Ok(traced) => traced,
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::BadInput, "{error}\n{text}");
            return false;
        }
    };
    let [(printed, ending), (printed_again, _)] = run_twice(&traced, false);
    if let Err(Halt::Failed(error)) = &ending {
        assert_eq!(error.kind(), ErrorKind::BadInput, "{error}\n{text}");
        // The modes use different amounts of these, so they meet the limits at different points.
        if ["steps", "memory"]
            .iter()
            .any(|limit| error.message().contains(limit))
        {
            return true;
        }
    }
    assert_eq!(printed, printed_again, "something carried over in:\n{text}");
    let fast =
        compile_with_print(text, Mode::Fast).unwrap_or_else(|error| panic!("{error}\n{text}"));
    for (printed_fast, ending_fast) in run_twice(&fast, false) {
        assert_eq!(printed, printed_fast, "{text}");
        assert_eq!(ending.is_ok(), ending_fast.is_ok(), "{text}");
    }
    true
}

/// The programs that cover the manual, or those in the folder that `EVENODDS_PROGRAMS` names.
fn programs() -> Vec<String> {
    let own_folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game_files/programs");
    let folder = std::env::var("EVENODDS_PROGRAMS").unwrap_or(own_folder.into());
    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "py"));
    paths.sort();
    paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn optimised_code_prints_what_traced_code_does() {
    let programs = programs();
    assert!(programs.len() > 20);
    for text in programs {
        assert!(assert_modes_agree(&text), "it was refused:\n{text}");
    }
}

/// The text as names, numbers and single other characters.
fn pieces(text: &str) -> Vec<&str> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let pieces = text
        .as_bytes()
        .chunk_by(|&first, &second| is_in_name(first) && is_in_name(second));
    pieces.map(|piece| str::from_utf8(piece).unwrap()).collect()
}

/// Keeps a few of the lines that print, so that the program is small, and then makes a few edits.
fn damaged(text: &str, other: &str, random: &mut Xoshiro256PlusPlus) -> String {
    const VALUES: [&str; 16] = [
        "None",
        "[]",
        "{}",
        "()",
        "0",
        "-1",
        "0.5",
        "True",
        "''",
        "'a'",
        "9223372036854775807",
        "players",
        "players[0]",
        "(1, 'a')",
        "[None]",
        "range(3)",
    ];
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    lines.retain(|line| {
        !(line.starts_with("    print(") && line.ends_with(')')) || random.random_bool(0.3)
    });
    for _ in 0..random.random_range(1..=2) {
        let position = random.random_range(lines.len() / 4..lines.len());
        let mut own = pieces(&lines[position]);
        let names: Vec<usize> = (0..own.len())
            .filter(|&piece| own[piece].starts_with(char::is_alphanumeric))
            .collect();
        let Some(&name) = names.choose(random) else {
            continue;
        };
        let nearby = &lines[random.random_range(position.saturating_sub(8)..=position)];
        let donor = if random.random_bool(0.8) {
            nearby
        } else {
            other
        };
        let mut donated = pieces(donor);
        donated.retain(|piece| piece.starts_with(char::is_alphanumeric));
        match random.random_range(0..8) {
            0 => own = vec![nearby],
            1 => drop(own.remove(random.random_range(0..own.len()))),
            2..5 => own[name] = VALUES.choose(random).unwrap(),
            _ => own[name] = donated.choose(random).unwrap_or(&"len"),
        }
        lines[position] = own.concat();
    }
    lines.join("\n")
}

/// `EVENODDS_CASES` sets how many are tried, and `EVENODDS_SEED` the first seed.
#[test]
fn no_damaged_program_crashes_the_compiler_or_its_code() {
    let setting =
        |name, usual| std::env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    let count: u64 = setting("EVENODDS_CASES", 150);
    let programs = programs();
    let mut accepted = 0;
    for seed in (setting("EVENODDS_SEED", 0)..).take(count as usize) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let [text, other] = [(); 2].map(|()| programs.choose(&mut random).unwrap());
        println!("seed {seed}");
        accepted += u64::from(assert_modes_agree(&damaged(text, other, &mut random)));
    }
    assert!(accepted > count / 10, "only {accepted} were accepted");
}

fn game(top_level: &str, body: &str) -> String {
    format!(
        "from dataclasses import dataclass\n@dataclass\nclass Player:\n    score: int = 0\n{top_level}\ndef play(players):\n    {body}\n"
    )
}

fn failure(text: &str, cancelled: bool) -> crate::error::Error {
    let program = match compile_with_print(text, Mode::Traced) {
        Ok(program) => program,
        Err(error) => return error,
    };
    match run_twice(&program, cancelled) {
        [(_, Err(Halt::Failed(error))), _] => error,
        _ => panic!("it did not fail:\n{text}"),
    }
}

#[test]
fn what_has_no_end_meets_a_limit_at_its_line() {
    let doubling: String = (0..70)
        .map(|n| format!("def f{n}(x): return f{0}(x) + f{0}(x)\n", n + 1))
        .collect();
    let cases = [
        (
            game("", &format!("x = {}1", "-".repeat(100_000))),
            "nested more than",
        ),
        (
            game(
                "",
                &format!("x = {}{}", "[".repeat(100_000), "]".repeat(100_000)),
            ),
            "nested more than",
        ),
        (
            game("", &format!("x = 1{}", "+1".repeat(100_000))),
            "nested more than",
        ),
        (game("def f(x): return f((x, x))", "f(1)"), "too large"),
        (
            game("def f(g): return f(lambda: g())", "f(lambda: 1)"),
            "too deep",
        ),
        (game("def f(x): return f([x])", "f(1)"), "cannot hold both"),
        (
            game("", "x = None\n    while len(players): x = (x, 1)"),
            "too large",
        ),
        (
            game("", "x = []\n    x.append(x)\n    print(x)"),
            "nested more than 1,000",
        ),
        (game("", "x = [1]\n    while x: x += x"), "memory"),
        (game("", "print('ab' * 10**9)"), "MB of text"),
        (game(&(doubling + "def f70(x): return 0"), "f0(1)"), "steps"),
    ];
    for (text, expected) in cases {
        let error = failure(&text, false);
        assert!(
            error.message().contains(expected),
            "{expected}: {}",
            error.message()
        );
        assert_eq!(error.place().unwrap().source.name, "test.py", "{expected}");
    }
}

#[test]
fn a_cancel_ends_an_endless_loop() {
    let error = failure(&game("", "while True: pass"), true);
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}

#[test]
fn a_function_gives_back_the_memory_that_it_leaves_nothing_in() {
    let scratch = "def total(n): return sum([n] * 100_000)";
    let text = game(scratch, "print(sum(total(n) for n in range(500)))");
    let [(printed, ending), _] = run_twice(&compile_with_print(&text, Mode::Fast).unwrap(), false);
    assert!(ending.is_ok());
    assert_eq!(
        printed,
        format!("{}\n", 100_000 * (0..500_u64).sum::<u64>())
    );
}

#[test]
fn a_clash_shows_both_places() {
    let text = game("", "prize = 3\n    prize = 'gold'\n    print(prize)");
    expect_test::expect![[r#"
        error: `prize` cannot be both a whole number and a word
         --> test.py:8:5
          |
        7 |     prize = 3
          |     ----- a whole number here
        8 |     prize = 'gold'
          |     ^^^^^ a word here
          |
          = help: a variable has one type, or that and None; use another name for one of them"#]]
    .assert_eq(&failure(&text, false).to_string());
}
