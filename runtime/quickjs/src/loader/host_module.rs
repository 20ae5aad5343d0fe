//! Modules whose exports come from the host.

use std::rc::Rc;

use preheat_client::resolve::{Mode, ResolveError};
use preheat_client::{EmbeddedSession, Interface, Place};
use rquickjs::{Ctx, Object, Result};

use crate::engine::Module;

/// The specifier of the built-in module.
pub(super) const RUNTIME_MODULE: &str = "preheat:runtime";

pub(super) type Located = std::result::Result<Place, ResolveError>;
type Define = dyn for<'js> Fn(&Object<'js>) -> Result<()>;

/// A native module. Each loader that imports or requires it gets an instance of its own.
#[derive(Clone)]
pub struct HostModule {
    name: Rc<str>,
    pub(super) interface: Rc<Interface>,
    define: Rc<Define>,
}

impl HostModule {
    /// `name` is the specifier, and hides any package of that name. When the module is evaluated,
    /// `define` gets an empty object, on which it sets the `exports`.
    ///
    /// # Panics
    /// If `name` is a path.
    pub fn new(
        name: &str,
        exports: &[&str],
        define: impl for<'js> Fn(&Object<'js>) -> Result<()> + 'static,
    ) -> Self {
        assert!(!name.starts_with(['/', '.']), "a native module cannot be named {name}");
        let mut interface = Interface::default();
        exports.iter().for_each(|name| interface.declare(name));
        Self { name: name.into(), interface: Rc::new(interface), define: Rc::new(define) }
    }

    pub(super) fn evaluate(&self, ctx: &Ctx<'_>, module: Module) -> Result<()> {
        let exports = Object::new_proto(ctx.clone(), None)?;
        (self.define)(&exports)?;
        let mut variables = (0..).zip(self.interface.exports.keys());
        variables
            .try_for_each(|(variable, name)| module.set_variable(variable, &exports.get(name)?))
    }
}

/// A file's place holds an absolute path, while a native module's holds its name.
pub(super) fn is_host(place: &Place) -> bool {
    matches!(place, Place::File(name, _) if !name.is_absolute())
}

/// The native modules of a loader. A later one hides an earlier one of the same name.
#[derive(Clone, Default)]
pub(crate) struct HostModules(Rc<[HostModule]>);

impl HostModules {
    pub fn and(&self, more: impl IntoIterator<Item = HostModule>) -> Self {
        Self(self.0.iter().cloned().chain(more).collect())
    }

    pub(super) fn get(&self, name: &str) -> Option<&HostModule> {
        self.0.iter().rfind(|module| *module.name == *name)
    }

    /// Where `specifier` leads: to one of these, or else to a file.
    pub(super) fn locate(
        &self,
        session: &mut EmbeddedSession,
        from: &Place,
        specifier: &str,
        mode: Mode,
    ) -> Located {
        match self.get(specifier) {
            Some(_) => Ok(Place::File(specifier.into(), String::new())),
            None => session.resolve(from, specifier, mode),
        }
    }
}
