//! Builds namespace objects, from the image's lists of exports where it has them.

use preheat_client::{Binder, Binding};
use rquickjs::{Result, Value};
use rustc_hash::FxHashSet;

use super::records::{RecordId, Records};
use super::registry::Loading;
use crate::engine::{self, Atom, Target};

/// Namespaces that have been handed out, and are filled together because they may form cycles.
pub(super) struct Namespaces<'a, 'js> {
    loader: &'a Loading<'a, 'js>,
    binder: Binder<'a, Records>,
    made: FxHashSet<RecordId>,
    empty: Vec<RecordId>,
}

impl<'a, 'js> Namespaces<'a, 'js> {
    pub fn new(loader: &'a Loading<'a, 'js>, binder: Binder<'a, Records>) -> Self {
        Self { loader, binder, made: FxHashSet::default(), empty: Vec::new() }
    }

    fn of(&mut self, id: RecordId) -> Result<Value<'js>> {
        let record = &self.loader.records[id];
        if !record.has_namespace && self.made.insert(id) {
            self.empty.push(id);
        }
        record.module.namespace(self.loader.ctx)
    }

    pub fn target(&mut self, binding: Binding) -> Result<Target<'js>> {
        Ok(match binding {
            Binding::Variable(record, variable) => {
                Target::Variable(self.loader.records[RecordId(record)].module, variable)
            }
            Binding::Namespace(record) => Target::Constant(self.of(RecordId(record))?),
        })
    }

    fn prelinked_bindings(&self, id: RecordId) -> Option<Vec<(Atom, Binding)>> {
        let (in_place, module) = self.loader.records.prelinked(id)?;
        let properties = in_place.image().graph().namespace(module)?.iter();
        properties
            .map(|p| Some((in_place.atom(p.name), self.loader.records.binding_of(p.slot)?)))
            .collect()
    }

    fn bindings_by_name(&mut self, id: RecordId) -> Vec<(&'a str, Binding)> {
        self.binder.namespace(id.0).expect("every module in a loaded graph has known exports")
    }

    /// Fills every namespace that was handed out, and returns their records.
    pub fn fill(mut self) -> Result<FxHashSet<RecordId>> {
        while let Some(id) = self.empty.pop() {
            let ctx = self.loader.ctx;
            let bindings = self.prelinked_bindings(id).map(Ok).unwrap_or_else(|| {
                let named = self.bindings_by_name(id).into_iter();
                named
                    .map(|(name, binding)| Ok((Atom::new(ctx, name)?, binding)))
                    .collect::<Result<_>>()
            })?;
            let properties = bindings.into_iter().map(|(name, to)| Ok((name, self.target(to)?)));
            let properties = properties.collect::<Result<Vec<_>>>()?;
            engine::fill_namespace(&self.of(id)?, &properties)?;
        }
        Ok(self.made)
    }
}

impl<'js> Loading<'_, 'js> {
    fn with_namespaces(
        &mut self,
        make: impl FnOnce(&mut Namespaces<'_, 'js>) -> Result<Value<'js>>,
    ) -> Result<Value<'js>> {
        let mut namespaces = Namespaces::new(self, Binder::new(&*self.records));
        let value = make(&mut namespaces)?;
        let filled = namespaces.fill();
        self.note_filled(filled).map(|()| value)
    }

    /// Filling fails only if memory runs out. A half-filled namespace cannot be repaired, so the
    /// loader then refuses all further work.
    pub(super) fn note_filled(&mut self, filled: Result<FxHashSet<RecordId>>) -> Result<()> {
        self.records.is_damaged |= filled.is_err();
        for id in filled? {
            self.records[id].has_namespace = true;
            self.common().count(|counters| counters.namespaces += 1);
        }
        Ok(())
    }

    /// A linked record's namespace object.
    pub(super) fn namespace(&mut self, id: RecordId) -> Result<Value<'js>> {
        self.with_namespaces(|namespaces| namespaces.of(id))
    }

    /// Like the namespace, with `__esModule: true` added, by which transpiled code tells that
    /// `default` is the default export.
    pub(super) fn marked_namespace(&mut self, id: RecordId) -> Result<Value<'js>> {
        const MARK: &str = "__esModule";
        let ctx = self.ctx;
        self.with_namespaces(|namespaces| {
            let bindings = namespaces.bindings_by_name(id);
            let position = bindings.partition_point(|(name, _)| *name < MARK);
            let mut properties = (bindings.into_iter())
                .map(|(name, to)| Ok((Atom::new(ctx, name)?, namespaces.target(to)?)))
                .collect::<Result<Vec<_>>>()?;
            let mark = Target::Constant(Value::new_bool(ctx.clone(), true));
            properties.insert(position, (Atom::new(ctx, MARK)?, mark));
            let namespace = engine::new_namespace(ctx)?;
            engine::fill_namespace(&namespace, &properties)?;
            Ok(namespace)
        })
    }
}
