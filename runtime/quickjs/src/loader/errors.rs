//! The errors that the loader throws. Each names the file, the line and the cause.

use std::path::Path;

use preheat_client::resolve::{Mode, ResolveError};
use preheat_client::scan::{self, Position};
use preheat_client::{LoadError, Source};
use rquickjs::{Ctx, Error, Exception, Result, Value};

use crate::values::native::{self, Visibility};
use crate::{engine, values::errors::amend};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Plain,
    Type,
    Syntax,
}

pub(super) struct Failure {
    pub kind: Kind,
    /// Node's code for the same failure.
    pub code: Option<&'static str>,
    pub message: String,
}

impl From<&ResolveError> for Failure {
    fn from(error: &ResolveError) -> Self {
        let message = match error {
            ResolveError::Builtin(_) => {
                format!(
                    "{error}, and this runtime is not Node: run the program with `preheat node`"
                )
            }
            ResolveError::NoSuchFile { path, mode: Mode::Import, .. }
                if Path::new(&format!("{path}.js")).is_file() =>
            {
                let is_in_package = path.iter().any(|part| part == "node_modules");
                let advice = if is_in_package {
                    ". If this is a package's build for bundlers, try `--conditions node`"
                } else {
                    ""
                };
                format!("{error}: an import must include the \".js\"{advice}")
            }
            _ => error.to_string(),
        };
        let kind = match error {
            ResolveError::ImportNotDefined { .. }
            | ResolveError::InvalidSpecifier { .. }
            | ResolveError::RemoteFile { .. } => Kind::Type,
            _ => Kind::Plain,
        };
        Self { kind, code: Some(error.code()), message }
    }
}

impl Failure {
    pub fn throw(self, ctx: &Ctx<'_>) -> Error {
        // The engine cuts long messages short, so the message is put in afterwards.
        let error = match self.kind {
            Kind::Plain => Exception::throw_message(ctx, ""),
            Kind::Type => Exception::throw_type(ctx, ""),
            Kind::Syntax => Exception::throw_syntax(ctx, ""),
        };
        amend(ctx, error, |error| {
            native::define(error, "message", self.message, Visibility::Hidden)?;
            let code = |code| native::define(error, "code", code, Visibility::Enumerable);
            self.code.map_or(Ok(()), code)
        })
    }

    /// Throws it as an error in the import at `position` of the file `name`.
    pub fn throw_at(mut self, ctx: &Ctx<'_>, name: &str, position: Option<Position>) -> Error {
        let place = location(name, position);
        // A program that catches the error often logs only its message, so the place is there too.
        self.message += &format!(" (imported at {place})");
        amend(ctx, self.throw(ctx), |error| push_frame(error, &place))
    }
}

pub(super) fn unloadable(ctx: &Ctx<'_>, error: &LoadError) -> Error {
    let message = error.to_string();
    let failure = match error {
        LoadError::Package(error) => Failure::from(error),
        LoadError::Read(..) => Failure { kind: Kind::Plain, code: None, message },
    };
    failure.throw(ctx)
}

pub(super) fn is_syntax_error(value: &Value<'_>) -> bool {
    let name = value.as_object().and_then(|error| error.get::<_, String>("name").ok());
    name.as_deref() == Some("SyntaxError")
}

/// Throws the clearest error for a `text` that failed with `error` when compiled as CommonJS.
pub(super) fn not_commonjs<'js>(error: Value<'js>, name: &str, text: &str) -> Error {
    /// How the engine's messages begin for what CommonJS allows and a script does not.
    const NEEDS_A_FUNCTION: [&str; 2] = ["return not", "new.target"];
    let ctx = &error.ctx().clone();
    let message =
        |error: &Value<'_>| error.as_exception().and_then(Exception::message).unwrap_or_default();
    // A stray brace can pair with one of the wrapper function's, and the error then names the wrong
    // line. So prefer the error that the text gives as a plain script.
    let as_script = engine::check_script(ctx, name, text).err().map(|_| ctx.catch());
    let error = as_script
        .filter(|it| {
            is_syntax_error(it)
                && !NEEDS_A_FUNCTION.iter().any(|start| message(it).starts_with(start))
        })
        .unwrap_or(error);
    if !scan::has_module_syntax(text) {
        return ctx.throw(error);
    }
    let advice =
        "this file is CommonJS; for an ES module, name it .mjs or set \"type\": \"module\"";
    amend(ctx, ctx.throw(error), |it| it.set("message", format!("{} ({advice})", message(it))))
}

fn location(name: &str, position: Option<Position>) -> String {
    position.map_or_else(|| name.to_owned(), |at| format!("{name}:{}:{}", at.line, at.column))
}

fn push_frame(error: &Exception, location: &str) -> Result<()> {
    let stack = format!("    at {location}\n{}", error.stack().unwrap_or_default());
    native::define(error, "stack", stack, Visibility::Hidden)
}

/// Adds the file to the few compile errors that the engine reports without a place.
pub(super) fn located(ctx: &Ctx<'_>, error: Error, name: &str, source: &Source) -> Error {
    amend(ctx, error, |error| {
        if error.stack().is_none_or(|it| it.trim_start().starts_with(&format!("at {name}:"))) {
            return Ok(());
        }
        let message = error.message().unwrap_or_default();
        let export = message.split('\'').nth(1);
        let position = export.and_then(|export| scan::locate_export(&source.text, export));
        push_frame(error, &location(name, position))
    })
}
