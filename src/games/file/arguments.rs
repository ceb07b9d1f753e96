//! Matches the arguments of a declaration, such as `rule(...)`, with its parameters.

use crate::error::{Error, Place, Result};
use crate::python::{Argument, Declaration, Literal};

/// The arguments of one declaration, by the names of their parameters.
pub(super) struct Arguments<'a> {
    declaration: &'a Declaration,
    given: Vec<(&'static str, &'a Argument)>,
    /// A correct call, for hints.
    example: &'static str,
}

impl<'a> Arguments<'a> {
    pub fn bind(
        declaration: &'a Declaration,
        parameters: &[&'static str],
        example: &'static str,
    ) -> Result<Self> {
        let function = declaration.function;
        let mut given = Vec::new();
        for (position, argument) in declaration.arguments.iter().enumerate() {
            let error = |message: String| Error::input(message).at(&argument.place);
            let parameter = match &argument.keyword {
                Some(keyword) => {
                    let found = parameters.iter().find(|&name| name == keyword);
                    found.ok_or_else(|| {
                        error(format!("`{function}` has no argument `{keyword}`"))
                            .suggest(keyword, parameters)
                    })?
                }
                None => parameters.get(position).ok_or_else(|| {
                    error(format!("`{function}` has too many arguments"))
                        .help(format!("write it as in `{example}`"))
                })?,
            };
            if given.iter().any(|(name, _)| name == parameter) {
                return Err(error(format!("`{parameter}` is given twice")));
            }
            given.push((*parameter, argument));
        }
        Ok(Self {
            declaration,
            given,
            example,
        })
    }

    /// The argument, unless it is left out or is `None`.
    pub fn get(&self, parameter: &str) -> Option<&'a Argument> {
        let (_, argument) = self.given.iter().find(|(name, _)| *name == parameter)?;
        (argument.value != Literal::None).then_some(*argument)
    }

    pub fn required(&self, parameter: &str) -> Result<&'a Argument> {
        self.get(parameter).ok_or_else(|| {
            let function = self.declaration.function;
            self.error(parameter, format!("`{function}` needs its `{parameter}`"))
        })
    }

    /// Where the argument is, or else the whole declaration.
    pub fn place(&self, parameter: &str) -> &'a Place {
        let argument = self.get(parameter);
        argument.map_or(&self.declaration.place, |argument| &argument.place)
    }

    /// An error that points at the argument, and shows a correct call.
    pub fn error(&self, parameter: &str, message: String) -> Error {
        Error::input(message)
            .at(self.place(parameter))
            .help(format!("write it as in `{}`", self.example))
    }

    pub fn must_be(&self, parameter: &str, expected: &str) -> Error {
        self.error(parameter, format!("`{parameter}` must be {expected}"))
    }

    pub fn truth(&self, parameter: &str) -> Result<Option<bool>> {
        self.read(parameter, "True or False", |value| match value {
            Literal::Truth(truth) => Some(*truth),
            _ => None,
        })
    }

    pub fn whole(&self, parameter: &str) -> Result<Option<i64>> {
        self.read(parameter, "a whole number", |value| match value {
            Literal::Whole(whole) => Some(*whole),
            _ => None,
        })
    }

    pub fn number(&self, parameter: &str) -> Result<Option<f64>> {
        self.read(parameter, "a number", |value| match value {
            Literal::Whole(whole) => Some(*whole as f64),
            Literal::Float(float) if !float.is_nan() => Some(*float),
            _ => None,
        })
    }

    /// The argument, which must be given, as a word.
    pub fn word(&self, parameter: &str) -> Result<String> {
        let word = as_word(&self.required(parameter)?.value);
        word.ok_or_else(|| self.must_be(parameter, "text in quotes"))
    }

    pub fn words(&self, parameter: &str) -> Result<Option<Vec<String>>> {
        self.read(
            parameter,
            "a list of words in quotes",
            |value| match value {
                Literal::List(items) | Literal::Tuple(items) => items.iter().map(as_word).collect(),
                _ => None,
            },
        )
    }

    fn read<T>(
        &self,
        parameter: &str,
        expected: &str,
        convert: impl Fn(&Literal) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(argument) = self.get(parameter) else {
            return Ok(None);
        };
        match convert(&argument.value) {
            Some(value) => Ok(Some(value)),
            None => Err(self.must_be(parameter, expected)),
        }
    }
}

fn as_word(value: &Literal) -> Option<String> {
    match value {
        Literal::Word(word) => Some(word.clone()),
        _ => None,
    }
}
