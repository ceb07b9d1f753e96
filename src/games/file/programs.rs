//! Compiles a game file with its support modules, and keeps the latest programs.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::calls::Call;
use super::declared_code::DeclaredModules;
use crate::error::Result;
use crate::python::{self, Dialect, Mode, Module, Note, Program, Support};
use crate::random::{GameId, Purpose};

pub(super) const DIALECT: Dialect = Dialect {
    package: "evenodds",
    exports: &[
        "game", "rule", "sheet", "rounds", "roll", "chance", "happens", "pick", "shuffled", "Deck",
        "ask", "choose",
    ],
    declarations: &["game", "rule", "sheet"],
    lazy_keywords: &["ask", "choose"],
    import_advice: &[
        (
            "random",
            "import `roll`, `happens`, `pick`, `shuffled` or `Deck` from `evenodds`, so that \
             every game can be replayed",
        ),
        (
            "csv",
            "`sheet(\"cards.csv\", Card)`, from `evenodds`, reads a CSV file",
        ),
    ],
};

// The indexes of the entries, which are in `support/_entries.py`.
pub(super) const PLAY_GAME: usize = 0;
pub(super) const END_GAME: usize = 1;
const ENTRIES: [(&str, &str); 2] = [("_entries", "play_game"), ("_entries", "end_game")];

/// The arguments of [`PLAY_GAME`] for the game `id`.
pub(super) fn luck_keys(id: GameId) -> [i64; 3] {
    [Purpose::Board, Purpose::Play, Purpose::Strategies]
        .map(|purpose| id.luck(purpose).key().cast_signed())
}

/// A game keeps this many programs for later tables. A table that is being played keeps its own
/// program as well, so the number bounds only the memory of a long session.
const KEPT_PROGRAMS: usize = 32;

pub(super) struct Programs {
    pub module: Module,
    host: String,
    declared: String,
    /// The one that was used last comes last.
    kept: Mutex<VecDeque<Arc<KeptProgram>>>,
}

struct KeptProgram {
    players: String,
    mode: Mode,
    /// The first thread that needs the program compiles it, and the others wait.
    program: OnceLock<Result<Arc<Program>>>,
}

impl Programs {
    pub fn new(module: Module, generated: DeclaredModules) -> Self {
        Self {
            module,
            host: format!("{}\n{}", include_str!("support/_host.py"), generated.host),
            declared: generated.declared,
            kept: Mutex::default(),
        }
    }

    /// Checks the game file, and gives the notes that `support/_players.py` makes.
    pub fn check(&self) -> Result<Vec<Note>> {
        self.with_support(include_str!("support/_players.py"), |support| {
            python::check(&self.module, support)
        })
    }

    /// The game file as native code, with `players` as the text of the module `_players`.
    pub fn compiled(&self, players: String, mode: Mode) -> Result<Arc<Program>> {
        let kept = self.find_or_add(players, mode);
        let program = kept.program.get_or_init(|| {
            self.with_support(&kept.players, |support| {
                python::compile(&self.module, support, mode).map(Arc::new)
            })
        });
        program.clone()
    }

    fn find_or_add(&self, players: String, mode: Mode) -> Arc<KeptProgram> {
        let mut all = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let position = all
            .iter()
            .position(|kept| kept.mode == mode && kept.players == players);
        let kept = position.and_then(|position| all.remove(position));
        let kept = kept.unwrap_or_else(|| {
            Arc::new(KeptProgram {
                players,
                mode,
                program: OnceLock::new(),
            })
        });
        if all.len() == KEPT_PROGRAMS {
            all.pop_front();
        }
        all.push_back(kept.clone());
        kept
    }

    fn with_support<T>(&self, players: &str, work: impl FnOnce(&Support<'_>) -> T) -> T {
        work(&Support {
            modules: &[
                ("_rust", include_str!("support/_rust.py")),
                ("_luck", include_str!("support/_luck.py")),
                ("_table", include_str!("support/_table.py")),
                ("_declared", &self.declared),
                ("_dice", include_str!("support/_dice.py")),
                ("_host", &self.host),
                ("_reading", include_str!("support/_reading.py")),
                ("_rules", include_str!("support/_rules.py")),
                ("_players", players),
                ("evenodds", include_str!("support/evenodds.py")),
                ("_entries", include_str!("support/_entries.py")),
            ],
            host_functions: Call::NAMES,
            entries: &ENTRIES,
        })
    }
}
