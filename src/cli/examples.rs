//! The games that `new` writes. They are the folders of `games/`, embedded in the program.

/// Embeds these files of `games/FOLDER/`, as `(name, text)` pairs.
macro_rules! embedded {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/", $folder, "/", $name)),
        )),*]
    };
}

/// The module that tells editors and type checkers the names that a game file can import.
const MODULE_FOR_EDITORS: &[(&str, &str)] = embedded!(".": "evenodds.py");

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub name: &'static str,
    /// Each file's name and text, the game file first.
    files: &'static [(&'static str, &'static str)],
}

impl Example {
    pub const ALL: [Self; 4] = [
        Self {
            name: "dice",
            files: embedded!("dice": "dice.py", "careful.toml"),
        },
        Self {
            name: "cards",
            files: embedded!("cards": "cards.py", "cards.csv", "thrifty.toml"),
        },
        Self {
            name: "irps",
            files: embedded!("irps": "irps.py", "greedy.toml", "straight.toml"),
        },
        Self {
            name: "raptor",
            files: embedded!("raptor":
                "raptor.py",
                "balanced.toml",
                "cautious.toml",
                "chaser.toml",
                "racer.toml",
                "rusher.toml",
            ),
        },
    ];

    /// The name and text of each file to write, the game file first. CRLF becomes LF, so that a
    /// Windows checkout builds the same texts.
    pub fn texts(&self) -> impl Iterator<Item = (&'static str, String)> {
        let files = self.files.iter().chain(MODULE_FOR_EDITORS);
        files.map(|&(name, text)| (name, text.replace("\r\n", "\n")))
    }
}
