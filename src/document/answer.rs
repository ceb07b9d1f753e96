//! The files in which the searches give their answers.

/// A TOML file that holds the answer of a search. It is the first of a document's attachments, and
/// a search that finds no answer writes none.
pub(crate) struct AnswerFile {
    command: &'static str,
    /// The file's name without `.toml`.
    pub stem: &'static str,
    /// What the file is, as the start of a sentence.
    pub description: &'static str,
}

impl AnswerFile {
    pub const TUNED: Self = Self {
        command: "tune",
        stem: "tuned",
        description: "The scenario with this change",
    };
    pub const FAIR: Self = Self {
        command: "map",
        stem: "fair",
        description: "The scenario with these maps",
    };
    pub const TRAINED: Self = Self {
        command: "train",
        stem: "trained",
        description: "The trained strategy",
    };
    pub const EDITION: Self = Self {
        command: "report",
        stem: "edition",
        description: "The proposed edition",
    };

    /// `None` for a command that is no search.
    pub fn of(command: &str) -> Option<Self> {
        [Self::TUNED, Self::FAIR, Self::TRAINED, Self::EDITION]
            .into_iter()
            .find(|answer| answer.command == command)
    }
}
