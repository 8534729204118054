//! The one error type: a cause, where it was found, and what to do about it.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::support::text::printable;

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be done.
///
/// Its [`Display`](fmt::Display) form is written for people: the cause, then the file and line
/// and a suggestion where they are known.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    BadInput,
    Unplayable,
    Failure,
    Interruption,
}

#[derive(Clone, Debug)]
struct Details {
    kind: Kind,
    message: String,
    location: Option<Location>,
    help: Option<String>,
    fix: Option<Fix>,
}

/// Values that might be accepted in place of one that was refused.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    /// The key as the user wrote it.
    pub key: String,
    /// The bytes of its whole value.
    pub span: Range<usize>,
    /// In TOML, likeliest first.
    pub values: Vec<String>,
}

/// A place in something that the user wrote.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Location {
    /// A file's path or a command-line argument.
    pub origin: String,
    /// The line's number, from 1, and its text.
    pub line: Option<(usize, String)>,
}

impl Error {
    /// Whether the input was at fault, as opposed to the work failing on good input.
    pub fn is_bad_input(&self) -> bool {
        matches!(self.0.kind, Kind::BadInput | Kind::Unplayable)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(Kind::BadInput, message.into())
    }

    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self::new(Kind::Failure, message.into())
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(Kind::Interruption, "interrupted".into())
    }

    pub(crate) fn is_interruption(&self) -> bool {
        self.0.kind == Kind::Interruption
    }

    /// The rules led to a position that the engine cannot play.
    pub(crate) fn unplayable(message: &str) -> Self {
        Self::new(Kind::Unplayable, message.into())
    }

    pub(crate) fn is_unplayable(&self) -> bool {
        self.0.kind == Kind::Unplayable
    }

    /// A file operation that failed. `action` completes "cannot …".
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::failure(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// The file `name`, which the user gave, could not be opened or decoded.
    pub(crate) fn unreadable(name: impl fmt::Display, cause: &io::Error) -> Self {
        let help = match cause.kind() {
            io::ErrorKind::InvalidData => "save it as UTF-8",
            io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => {
                "if it is gzipped, it is damaged or cut short"
            }
            _ => "check the path",
        };
        Self::input(format!("cannot read {name}: {cause}")).help(help)
    }

    fn new(kind: Kind, message: String) -> Self {
        Self(Box::new(Details { kind, message, location: None, help: None, fix: None }))
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn fix(mut self, fix: Fix) -> Self {
        self.0.fix = Some(fix);
        self
    }

    /// Takes the suggested fix out of the error, if the mistake is in the file `origin`.
    pub(crate) fn take_fix(&mut self, origin: &str) -> Option<Fix> {
        let is_there = self.place().is_some_and(|place| place.origin == origin);
        self.0.fix.take_if(|_| is_there)
    }

    pub(crate) fn place(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Gives the error a place, unless it has a more exact one already.
    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    /// Says what was being read or done.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Adds `text` to the end of the cause.
    pub(crate) fn followed_by(mut self, text: &str) -> Self {
        self.0.message += text;
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.0.message))?;
        if let Some(Location { origin, line }) = &self.0.location {
            write!(f, "\n  --> {}", printable(origin))?;
            if let Some((number, text)) = line {
                write!(f, ":{number}\n   | {}", printable(text))?;
            }
        }
        if let Some(help) = &self.0.help {
            write!(f, "\n  help: {}", printable(help))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
