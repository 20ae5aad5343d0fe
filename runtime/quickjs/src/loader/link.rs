//! Binds imports to exports. The image has a slot with the answer for most imports, and the others
//! are looked up by name.

use preheat_client::{Binder, Binding, Export, Modules, Syntax, Unbound, Variable};
use rquickjs::{Result, Value};

use super::errors::{Failure, Kind};
use super::records::{RecordId, Records};
use super::{host_module::is_host, namespaces::Namespaces, registry::Loading};
use crate::engine::{LinkTarget, Target};

/// Every import that the code of the records being linked refers to.
#[derive(Default)]
struct Bindings {
    all: Vec<(RecordId, Variable, Binding)>,
    /// How many of them were looked up by name.
    by_name: u64,
    /// The imports that only direct links refer to. Functions capture them, but never read them.
    hidden: Vec<(RecordId, Variable)>,
}

impl<'js> Loading<'_, 'js> {
    /// Loads and links `root` and all that it imports. A link error leaves every record unlinked.
    pub(super) fn link(&mut self, root: RecordId) -> Result<()> {
        let unlinked = self.load_graph(root)?;
        let mut bindings = Bindings::default();
        let mut binder = Binder::new(&*self.records);
        for &id in &unlinked {
            self.find_bindings(id, &mut binder, &mut bindings)?;
        }

        let mut requests = Vec::new();
        for &id in &unlinked {
            let record = &self.records[id];
            requests.clear();
            requests.extend(record.requests().iter().map(|&target| self.records[target].module));
            let is_synthetic = record.syntax != Syntax::Module || is_host(&record.place);
            let variables =
                if is_synthetic { self.records.interface(id.0).exports.len() } else { 0 };
            record.module.prepare(self.ctx, &requests, variables)?;
        }
        let mut namespaces = Namespaces::new(self, binder);
        for &(id, variable, binding) in &bindings.all {
            let target = namespaces.target(binding)?;
            self.records[id].module.bind_import(self.ctx, variable, &target)?;
        }
        for &(id, variable) in &bindings.hidden {
            let nothing = Target::Constant(Value::new_undefined(self.ctx.clone()));
            self.records[id].module.bind_import(self.ctx, variable, &nothing)?;
        }
        let mut direct_links = 0;
        for &id in &unlinked {
            direct_links += self.bind_links(id, &mut namespaces)?;
        }
        let filled = namespaces.fill();
        self.note_filled(filled)?;
        // A function declaration captures its variables when it is made, so this comes last.
        for &id in &unlinked {
            self.records[id].module.finish_linking(self.ctx)?;
        }
        for &id in &unlinked {
            self.records[id].is_linked = true;
            self.records[id].links.take();
        }
        let (filled, by_name) = (bindings.all.len() as u64, bindings.by_name);
        self.cache.bound_by_name += by_name;
        self.cache.bound_by_slot += filled - by_name;
        self.common().count(|counters| {
            counters.slots_filled += filled;
            counters.direct_links += direct_links;
        });
        Ok(())
    }

    /// Binds a record's direct links, and returns their number.
    fn bind_links(&self, id: RecordId, namespaces: &mut Namespaces<'_, 'js>) -> Result<u64> {
        let Some(Some(links)) = self.records[id].links.get() else { return Ok(0) };
        for link in links.all.iter().filter(|link| matches!(link.target, Binding::Namespace(_))) {
            namespaces.target(link.target)?;
        }
        let module = |record| self.records[RecordId(record)].module;
        let targets = links.all.iter().map(|link| {
            let (exporter, variable) = link.target.parts();
            LinkTarget { holder: module(link.holder), exporter: module(exporter), variable }
        });
        self.records[id].module.set_links(self.ctx, targets)?;
        Ok(links.all.len() as u64)
    }

    fn find_bindings<'a>(
        &'a self,
        id: RecordId,
        binder: &mut Binder<'a, Records>,
        bindings: &mut Bindings,
    ) -> Result<()> {
        let mut by_name = |request: u32, name: Option<&'a str>| {
            binder.import(id.0, request, name).map_err(|why| {
                let specifier = &self.records.interface(id.0).requests[request as usize].specifier;
                self.throw_at(unbound(why, specifier, name), Some(id), (specifier, name))
            })
        };
        let prelinked = self.records.prelinked(id).map(|(p, module)| (p.image().graph(), module));
        if !prelinked.is_some_and(|(graph, module)| graph.forwards_are_bound(module)) {
            for export in self.records.interface(id.0).exports.values() {
                if let Export::Forward(request, name) = export {
                    by_name(*request, name.as_deref())?;
                }
            }
        }

        let slots = prelinked.map(|(graph, module)| graph.imports(module));
        let count = slots.map_or_else(|| self.records.interface(id.0).imports.len(), <[_]>::len);
        let module = self.records[id].module;
        let hidden = self.choose_code(id)?.map_or(&[][..], |links| &links.hidden);
        let is_captured = hidden.iter().filter(|&&variable| module.reads(variable));
        bindings.hidden.extend(is_captured.map(|&variable| (id, variable)));
        let is_read = |variable| module.reads(variable) && hidden.binary_search(&variable).is_err();
        for position in 0..count {
            let import = slots.map(|slots| &slots[position]);
            if let Some(import) = import.filter(|import| import.slot.get().is_some()) {
                if !is_read(import.variable) {
                    continue;
                } else if let Some(binding) = self.records.binding_of(import.slot) {
                    bindings.all.push((id, import.variable, binding));
                    continue;
                }
            }
            // Even if nothing reads it, an import that has no binding is an error.
            let import = &self.records.interface(id.0).imports[position];
            let binding = by_name(import.request, import.name.as_deref())?;
            if is_read(import.variable) {
                bindings.by_name += 1;
                bindings.all.push((id, import.variable, binding));
            }
        }
        Ok(())
    }
}

fn unbound(why: Unbound, specifier: &str, name: Option<&str>) -> Failure {
    let problem = match why {
        Unbound::Ambiguous => "has conflicting star exports named",
        Unbound::Missing | Unbound::Unknown => "does not provide an export named",
    };
    let message = format!("The requested module '{specifier}' {problem} '{}'", name.unwrap_or("*"));
    Failure { kind: Kind::Syntax, code: None, message }
}
