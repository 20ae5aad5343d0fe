//! Chooses between a module's code with direct links and its code without.
//!
//! Code with links assumes where each leads. An image's assumes the graph, so a record that is
//! prelinked has nothing to compare. Code that was linked in this process assumes what its first
//! record had. A record that differs runs the code without links.

use std::{
    cell::{OnceCell, RefCell},
    rc::{Rc, Weak},
};

use preheat_client::{Binder, Binding, ModuleId, Modules, Place, Syntax, Variable};
use rquickjs::{Ctx, Result};

use super::{Loading, RecordId, Records, program::Kept, registry::State};
use crate::{
    direct::{self, Link, NamespaceImport, Rewritten, Route},
    engine::{self, Executable, InPlace},
};

/// One record's links, in its loader's numbering.
pub(super) struct Links {
    pub all: Vec<Link>,
    pub hidden: Vec<Variable>,
}

/// A link's target, in terms that all loaders share.
type Target = (Place, Option<Variable>);

/// Code that one record has linked, and that others may share.
struct Linked {
    executable: Executable,
    routes: Vec<Route<String>>,
    hidden: Vec<Variable>,
    first: (Weak<State>, RecordId),
    /// The first record's, once a second has arrived.
    targets: OnceCell<Vec<Target>>,
}

/// What direct linking has made of code from outside the image.
#[derive(Default)]
pub(super) struct DirectCode(RefCell<Made>);

#[derive(Clone, Default)]
enum Made {
    #[default]
    NotTried,
    NothingToLink,
    Linked(Rc<Linked>),
}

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

    fn targets(&self, links: &[Link]) -> Vec<Target> {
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

impl<'js> Loading<'_, 'js> {
    /// Settles which code a record runs, once all that it imports has loaded. Gives its links.
    pub(super) fn choose_code(&self, ctx: &Ctx<'js>, id: RecordId) -> Result<Option<&Links>> {
        let record = &self.records[id];
        if record.links.get().is_none() && record.syntax == Syntax::Module {
            let in_image = self.records.in_place.as_deref().zip(record.in_image);
            let links = match (in_image, &record.kept) {
                (Some((in_place, module)), _) => self.choose_in_image(ctx, id, in_place, module)?,
                (_, Some(kept)) => self.choose_outside_image(ctx, id, kept)?,
                (None, None) => None,
            };
            record.links.get_or_init(|| links.map(Box::new));
        }
        Ok(record.links.get().and_then(Option::as_deref))
    }

    fn stays_indirect(&self, id: RecordId, links: &[Link]) -> bool {
        let redefinable = &self.state.program.common().redefinable;
        let mut imported = self.records[id].requests().iter().copied().chain(reached(links));
        !redefinable.is_empty()
            && imported.any(|id| {
                redefinable.contains(self.session.path(&self.records[id].place).as_std_path())
            })
    }

    fn count_comparison(&self) {
        self.state.program.common().count(|counters| counters.comparisons += 1);
    }

    /// The record was made over the code with links, if the image has such code.
    fn choose_in_image(
        &self,
        ctx: &Ctx<'js>,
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
            let target = self.binding_of(row.target)?;
            if is_prelinked {
                return Some(Link { holder: listed(row.holder)?, target });
            }
            let names = row.names().map(|name| strings.text(name));
            records.follow((id, row.import), names).filter(|link| link.target == target)
        });
        match links.collect::<Option<Vec<_>>>().filter(|all| !self.stays_indirect(id, all)) {
            Some(all) => Ok(Some(Links { all, hidden: hidden.to_vec() })),
            None => {
                in_place.without_links(module).replace_code_of(ctx, records[id].module)?;
                Ok(None)
            }
        }
    }

    /// The record was made over the code without links.
    fn choose_outside_image(
        &self,
        ctx: &Ctx<'js>,
        id: RecordId,
        kept: &Kept,
    ) -> Result<Option<Links>> {
        let made = kept.direct.0.borrow().clone();
        let linked = match made {
            Made::NothingToLink => return Ok(None),
            Made::NotTried => return self.link_own_code(ctx, id, kept),
            Made::Linked(linked) => linked,
        };
        let Some(targets) = self.first_targets(&linked) else {
            return self.link_own_code(ctx, id, kept);
        };
        self.count_comparison();
        let links = self.records.follow_all(id, &linked.routes);
        let links = links
            .filter(|all| self.records.targets(all) == targets && !self.stays_indirect(id, all));
        let Some(all) = links else { return Ok(None) };
        linked.executable.replace_code_of(ctx, self.records[id].module)?;
        Ok(Some(Links { all, hidden: linked.hidden.clone() }))
    }

    /// `None` if the first record was collected before anything asked.
    fn first_targets<'a>(&self, linked: &'a Linked) -> Option<&'a [Target]> {
        if linked.targets.get().is_none() {
            let (state, first) = (linked.first.0.upgrade()?, linked.first.1);
            let of = |records: &Records| {
                Some(records.targets(&records.follow_all(first, &linked.routes)?))
            };
            let is_this_loader = Rc::ptr_eq(&state, &self.registry.state);
            let targets =
                if is_this_loader { of(self.records) } else { of(&state.records.borrow()) }?;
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

    fn link_own_code(&self, ctx: &Ctx<'js>, id: RecordId, kept: &Kept) -> Result<Option<Links>> {
        let Some(plain) = &kept.executable else { return Ok(None) };
        let property = |holder, name: engine::Atom| {
            let name = name.text(ctx)?;
            let binding = Binder::new(&*self.records).export(holder, &name).ok()?;
            Some((name, binding))
        };
        let rewritten = direct::rewrite(plain.code(), &self.namespace_imports(id), property);
        let Some(Rewritten { code, links, hidden }) = rewritten else {
            // Without this loader's overrides, there may well be something.
            if self.state.overrides.is_empty() {
                kept.direct.0.replace(Made::NothingToLink);
            }
            return Ok(None);
        };
        let (routes, all): (Vec<_>, Vec<_>) = links.into_iter().unzip();
        // Code that assumed one loader's override would serve no other.
        let is_override = |id: RecordId| self.state.overrides.leads_to(&self.records[id].place);
        if reached(&all).any(is_override) || self.stays_indirect(id, &all) {
            return Ok(None);
        }

        let executable = plain.with_code(ctx, code)?;
        executable.replace_code_of(ctx, self.records[id].module)?;
        let first = (Rc::downgrade(&self.registry.state), id);
        let targets = OnceCell::new();
        // This one is a second record, and may be gone too before a third arrives.
        if matches!(*kept.direct.0.borrow(), Made::Linked(_)) {
            targets.get_or_init(|| self.records.targets(&all));
            self.state.program.common().count(|counters| {
                counters.executables += 1;
                counters.executables_shared -= 1;
            });
        }
        let linked = Linked { executable, routes, hidden: hidden.clone(), first, targets };
        kept.direct.0.replace(Made::Linked(Rc::new(linked)));
        Ok(Some(Links { all, hidden }))
    }
}
