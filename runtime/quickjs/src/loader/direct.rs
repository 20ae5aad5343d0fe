//! Chooses between a module's code with direct links and its code without.
//!
//! Code with links is right only if each link leads where it did when the code was linked. For an
//! image's code the graph says where, so a record whose imports match the image needs no check. For
//! code that was linked in this process, its first record does. A record whose links would lead
//! elsewhere runs the code without links.

use std::{cell::OnceCell, path::Path, rc::Rc};

use preheat_client::{Binder, Binding, ModuleId, Modules, Syntax};
use rquickjs::Result;

use super::executables::{Destination, LinkedCode};
use super::records::{Links, RecordId, Records};
use super::registry::Loading;
use crate::direct::{self, Link, NamespaceImport, Rewritten, Route};
use crate::engine::{self, Executable, InPlace};

impl Records {
    fn import_binding(&self, id: RecordId, position: u32) -> Option<Binding> {
        let import = &self.interface(id.0).imports[position as usize];
        Binder::new(self).import(id.0, import.request, import.name.as_deref()).ok()
    }

    /// Follows a route by name.
    fn follow<'a>(
        &self,
        (id, import): (RecordId, u32),
        names: impl IntoIterator<Item = &'a str>,
    ) -> Option<Link> {
        let mut link = Link { holder: id.0, target: self.import_binding(id, import)? };
        for name in names {
            let Binding::Namespace(holder) = link.target else { return None };
            link = Link { holder, target: Binder::new(self).export(holder, name).ok()? };
        }
        Some(link)
    }

    fn follow_all(&self, id: RecordId, routes: &[Route<String>]) -> Option<Vec<Link>> {
        let follow = |route: &Route<String>| {
            self.follow((id, route.import), route.names.iter().map(String::as_str))
        };
        routes.iter().map(follow).collect()
    }

    fn targets(&self, links: &[Link]) -> Vec<Destination> {
        let target = |link: &Link| {
            let (exporter, variable) = link.target.parts();
            (self[RecordId(exporter)].place.clone(), variable)
        };
        links.iter().map(target).collect()
    }
}

/// The records that links lead to, or through.
fn reached(links: &[Link]) -> impl Iterator<Item = RecordId> {
    links.iter().flat_map(|link| [link.holder, link.target.parts().0]).map(RecordId)
}

impl Loading<'_, '_> {
    /// Decides which code a record runs, and gives its links. All that it imports must be loaded.
    pub(super) fn choose_code(&self, id: RecordId) -> Result<Option<&Links>> {
        let record = &self.records[id];
        if record.links.get().is_none() && record.syntax == Syntax::Module {
            let links = match (self.records.in_image(id), &record.plain_code) {
                (Some((in_place, module)), _) => self.choose_in_image(id, in_place, module)?,
                (_, Some(plain)) => self.choose_outside_image(id, plain)?,
                (None, None) => None,
            };
            record.links.get_or_init(|| links.map(Box::new));
        }
        Ok(record.links.get().and_then(Option::as_deref))
    }

    /// Whether a record imports a redefinable module, or has a link that reaches one.
    fn reaches_redefinable(&self, id: RecordId, links: &[Link]) -> bool {
        let redefinable = &self.common().redefinable;
        let mut imported = self.records[id].requests().iter().copied().chain(reached(links));
        !redefinable.is_empty()
            && imported.any(|id| redefinable.contains(Path::new(&self.path_of(id))))
    }

    fn count_comparison(&self) {
        self.common().count(|counters| counters.comparisons += 1);
    }

    /// The record starts with the image's code with links, and loses it if a link leads elsewhere.
    fn choose_in_image(
        &self,
        id: RecordId,
        in_place: &InPlace,
        module: ModuleId,
    ) -> Result<Option<Links>> {
        let (rows, hidden) = in_place.links(module);
        if rows.is_empty() {
            return Ok(None);
        }
        let records = &*self.records;
        let listed = |module: u32| records.listed[module as usize].map(|record| record.0);
        let is_prelinked = records[id].is_prelinked;
        if !is_prelinked {
            self.count_comparison();
        }
        let strings = in_place.image().graph().strings;
        let links = rows.iter().map(|row| {
            let target = self.records.binding_of(row.target)?;
            if is_prelinked {
                return Some(Link { holder: listed(row.holder)?, target });
            }
            let names = row.names().map(|name| strings.text(name));
            records.follow((id, row.import), names).filter(|link| link.target == target)
        });
        match links.collect::<Option<Vec<_>>>().filter(|all| !self.reaches_redefinable(id, all)) {
            Some(all) => Ok(Some(Links { all, hidden: hidden.to_vec() })),
            None => {
                in_place.without_links(module).replace_code_of(self.ctx, records[id].module)?;
                Ok(None)
            }
        }
    }

    /// The record starts with `plain`, which has no links, and gets linked code if some fits.
    fn choose_outside_image(&self, id: RecordId, plain: &Executable) -> Result<Option<Links>> {
        let linked = self.cache.executables.linked.borrow().get(&plain.id()).cloned();
        let Some(linked) = linked else { return self.link_own_code(id, plain) };
        let Some(linked) = linked else { return Ok(None) };
        let Some(targets) = self.first_targets(&linked) else {
            return self.link_own_code(id, plain);
        };
        self.count_comparison();
        let links = self.records.follow_all(id, &linked.routes);
        let links = links.filter(|all| {
            self.records.targets(all) == targets && !self.reaches_redefinable(id, all)
        });
        let Some(all) = links else { return Ok(None) };
        linked.executable.replace_code_of(self.ctx, self.records[id].module)?;
        Ok(Some(Links { all, hidden: linked.hidden.clone() }))
    }

    /// The targets that `linked` assumes. `None` if its first record was collected before now.
    fn first_targets<'a>(&self, linked: &'a LinkedCode) -> Option<&'a [Destination]> {
        if linked.targets.get().is_none() {
            let (records, first) = (linked.first.0.upgrade()?, linked.first.1);
            let of = |records: &Records| {
                Some(records.targets(&records.follow_all(first, &linked.routes)?))
            };
            let is_this_loader = Rc::ptr_eq(&records, &self.state.records);
            let targets = if is_this_loader { of(self.records) } else { of(&records.borrow()) }?;
            linked.targets.get_or_init(|| targets);
        }
        linked.targets.get().map(Vec::as_slice)
    }

    fn namespace_imports(&self, id: RecordId) -> Vec<NamespaceImport> {
        let record = &self.records[id];
        let imports = (0..).zip(&self.records.interface(id.0).imports);
        let imports = imports.filter(|(_, import)| record.module.reads(import.variable));
        let imports = imports.filter_map(|(position, import)| {
            let Binding::Namespace(module) = self.records.import_binding(id, position)? else {
                return None;
            };
            Some(NamespaceImport { position, variable: import.variable, module })
        });
        imports.collect()
    }

    fn link_own_code(&self, id: RecordId, plain: &Executable) -> Result<Option<Links>> {
        let all_linked = &self.cache.executables.linked;
        let property = |holder, name: engine::Atom| {
            let name = name.text(self.ctx)?;
            let binding = Binder::new(&*self.records).export(holder, &name).ok()?;
            Some((name, binding))
        };
        let rewritten = direct::rewrite(plain.code(), &self.namespace_imports(id), property);
        let Some(Rewritten { code, links, hidden }) = rewritten else {
            // If this loader has overrides, another loader may still find something to link.
            if self.state.overrides.is_empty() {
                all_linked.borrow_mut().insert(plain.id(), None);
            }
            return Ok(None);
        };
        let (routes, all): (Vec<_>, Vec<_>) = links.into_iter().unzip();
        // Code that assumed one loader's override would serve no other.
        let is_override = |id: RecordId| self.state.overrides.leads_to(&self.records[id].place);
        if reached(&all).any(is_override) || self.reaches_redefinable(id, &all) {
            return Ok(None);
        }

        let executable = plain.with_code(self.ctx, code)?;
        executable.replace_code_of(self.ctx, self.records[id].module)?;
        let first = (Rc::downgrade(&self.state.records), id);
        let targets = OnceCell::new();
        // The first record was collected. This one may be too, so note its targets now.
        if matches!(all_linked.borrow().get(&plain.id()), Some(Some(_))) {
            targets.get_or_init(|| self.records.targets(&all));
            self.common().count(|counters| {
                counters.executables += 1;
                counters.executables_shared -= 1;
            });
        }
        let linked = LinkedCode { executable, routes, hidden: hidden.clone(), first, targets };
        all_linked.borrow_mut().insert(plain.id(), Some(Rc::new(linked)));
        Ok(Some(Links { all, hidden }))
    }
}
