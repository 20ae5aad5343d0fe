//! The errors that the loader throws. Each names the file, the line and the cause.

use std::path::Path;

use preheat_client::resolve::{Mode, ResolveError};
use preheat_client::scan::{self, Position};
use preheat_client::{LoadError, Source};
use rquickjs::{Ctx, Error, Exception, Value, object::Property};

use crate::engine;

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
        match self.kind {
            Kind::Plain => Exception::throw_message(ctx, ""),
            Kind::Type => Exception::throw_type(ctx, ""),
            Kind::Syntax => Exception::throw_syntax(ctx, ""),
        };
        let error = ctx.catch();
        let described = error.as_object().map_or(Ok(()), |error| {
            error.prop("message", Property::from(self.message).writable().configurable())?;
            let code = self.code.map(|code| Property::from(code).writable().configurable());
            code.map_or(Ok(()), |code| error.prop("code", code.enumerable()))
        });
        described.err().unwrap_or_else(|| ctx.throw(error))
    }
}

pub(super) fn unloadable(ctx: &Ctx<'_>, error: &LoadError) -> Error {
    match error {
        LoadError::Package(error) => Failure::from(error),
        LoadError::Read(..) => {
            Failure { kind: Kind::Plain, code: None, message: error.to_string() }
        }
    }
    .throw(ctx)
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
    // A stray brace pairs with one of the wrapper's, which moves the error. A script has no wrapper.
    let as_script = engine::check_script(ctx, name, text).err().map(|_| ctx.catch());
    let error = as_script
        .filter(|it| {
            is_syntax_error(it)
                && !NEEDS_A_FUNCTION.iter().any(|start| message(it).starts_with(start))
        })
        .unwrap_or(error);
    if scan::has_module_syntax(text)
        && let Some(object) = error.as_object()
    {
        let advice =
            "this file is CommonJS; for an ES module, name it .mjs or set \"type\": \"module\"";
        if let Err(error) = object.set("message", format!("{} ({advice})", message(&error))) {
            return error;
        }
    }
    ctx.throw(error)
}

fn location(name: &str, position: Option<Position>) -> String {
    position.map_or_else(|| name.to_owned(), |at| format!("{name}:{}:{}", at.line, at.column))
}

/// Puts a frame on top of the pending error's stack, if `frame` gives one.
fn with_frame(
    ctx: &Ctx<'_>,
    error: Error,
    frame: impl FnOnce(&Exception) -> Option<String>,
) -> Error {
    if !matches!(error, Error::Exception) {
        return error;
    }
    let thrown = ctx.catch();
    if let Some(error) = thrown.as_exception()
        && let Some(frame) = frame(error)
    {
        let stack = format!("    at {frame}\n{}", error.stack().unwrap_or_default());
        if let Err(error) = error.prop("stack", Property::from(stack).writable().configurable()) {
            return error;
        }
    }
    ctx.throw(thrown)
}

/// Adds the file to the few compile errors that the engine reports without a place.
pub(super) fn located(ctx: &Ctx<'_>, error: Error, name: &str, source: &Source) -> Error {
    with_frame(ctx, error, |error| {
        let has_place = error.stack()?.trim_start().starts_with(&format!("at {name}:"));
        let message = error.message().unwrap_or_default();
        let quoted = message.split('\'').nth(1);
        (!has_place)
            .then(|| location(name, quoted.and_then(|q| scan::locate_export(&source.text, q))))
    })
}

/// Throws `failure` as an error in the import at `position` of the file `name`.
pub(super) fn imported_at(
    ctx: &Ctx<'_>,
    mut failure: Failure,
    name: &str,
    position: Option<Position>,
) -> Error {
    let place = location(name, position);
    // The place is in the message too, because a program that catches the error often logs only that.
    failure.message += &format!(" (imported at {place})");
    with_frame(ctx, failure.throw(ctx), |_| Some(place))
}
