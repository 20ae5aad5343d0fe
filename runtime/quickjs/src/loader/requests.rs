//! Follows requests, until a module's whole static graph has records.

use preheat_client::{
    Modules, Place, Syntax,
    resolve::{Format, Mode, ResolveError},
};
use rquickjs::{Ctx, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Loading, RecordId,
    errors::{Failure, Kind},
    host_module::is_host,
};

const JSON_ATTRIBUTES: &str = "type=json";

fn check_attributes(attributes: &str, format: Format, name: &str) -> Option<Failure> {
    let (kind, code, message) = match (attributes, format) {
        (_, Format::Other) => (
            Kind::Type,
            "ERR_UNKNOWN_FILE_EXTENSION",
            format!("{name} cannot be imported: only .js, .mjs, .cjs and .json files can"),
        ),
        ("", Format::Json) => (
            Kind::Type,
            "ERR_IMPORT_ATTRIBUTE_MISSING",
            format!("{name} needs the import attribute `with {{ type: \"json\" }}`"),
        ),
        ("", _) | (JSON_ATTRIBUTES, Format::Json) => return None,
        (JSON_ATTRIBUTES, _) => {
            (Kind::Type, "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", format!("{name} is not JSON"))
        }
        _ => (
            if attributes.starts_with("type=") { Kind::Type } else { Kind::Syntax },
            "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
            format!("the only import attribute is {JSON_ATTRIBUTES}, not {attributes}"),
        ),
    };
    Some(Failure { kind, code: Some(code), message })
}

impl<'js> Loading<'_, 'js> {
    /// Where `specifier` leads in this loader.
    pub(super) fn locate(
        &mut self,
        from: &Place,
        specifier: &str,
        mode: Mode,
    ) -> std::result::Result<Place, ResolveError> {
        let place = self.state.modules.locate(self.session, from, specifier, mode)?;
        Ok(self.state.overrides.apply(self.session, place))
    }

    /// Resolves `specifier` for a record, or throws.
    pub(super) fn resolve(
        &mut self,
        ctx: &Ctx<'js>,
        importer: RecordId,
        specifier: &str,
        mode: Mode,
    ) -> Result<Place> {
        let resolved = self.locate(&self.records[importer].place.clone(), specifier, mode);
        resolved.map_err(|error| match mode {
            Mode::Import => {
                self.throw_at(ctx, Failure::from(&error), Some(importer), (specifier, None))
            }
            // The stack has the place of a call.
            Mode::Require => Failure::from(&error).throw(ctx),
        })
    }

    /// The record that an import gets, given the place that its specifier leads to.
    pub(super) fn import(
        &mut self,
        ctx: &Ctx<'js>,
        importer: Option<RecordId>,
        (specifier, attributes): (&str, &str),
        place: Place,
    ) -> Result<RecordId> {
        let refuse = |loader: &Self, failure: Option<Failure>| {
            failure.map_or(Ok(()), |f| Err(loader.throw_at(ctx, f, importer, (specifier, None))))
        };
        // What is not JavaScript must be refused before it is parsed as such.
        let check_file = |loader: &mut Self| {
            let path = loader.session.path(&place);
            let format = loader.session.format(&path).ok();
            refuse(loader, format.and_then(|it| check_attributes(attributes, it, path.as_str())))
        };
        if self.records.registered(&place).is_none()
            && matches!(place, Place::File(..))
            && !is_host(&place)
        {
            check_file(self)?;
        }
        // A file that the image lists is spared that look, unless it no longer loads.
        let id =
            self.instance(ctx, place.clone()).or_else(|error| check_file(self).and(Err(error)))?;
        let record = &self.records[id];
        refuse(self, check_attributes(attributes, record.format, &record.name))?;
        Ok(id)
    }

    /// Loads all that `root` imports, and lists the records that are not linked, dependencies first.
    pub(super) fn load_graph(&mut self, ctx: &Ctx<'js>, root: RecordId) -> Result<Vec<RecordId>> {
        let mut unlinked = Vec::new();
        let mut seen = FxHashSet::default();
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(id) = next.filter(|&id| !self.records[id].is_linked && seen.insert(id)) {
                self.load_requests(ctx, id)?;
                path.push((id, 0));
            }
            let Some((id, position)) = path.last_mut() else { break };
            next = self.records[*id].requests().get(*position).copied();
            *position += 1;
            if next.is_none() {
                unlinked.push(*id);
                path.pop();
            }
        }
        self.spread_deviations(&unlinked);
        Ok(unlinked)
    }

    fn load_requests(&mut self, ctx: &Ctx<'js>, id: RecordId) -> Result<()> {
        let record = &self.records[id];
        if record.requests.is_some() {
            return Ok(());
        }
        let mut targets = Vec::new();
        if record.syntax == Syntax::CommonJs {
            self.add_passed_on_names(id);
        } else if let Some((in_place, module)) = self.records.in_place.clone().zip(record.in_image)
        {
            let graph = in_place.image().graph();
            for edge in graph.requests(module) {
                let text = |ordinal| graph.strings.text(ordinal);
                let request = (text(edge.specifier), text(edge.attributes));
                let is_replaced = self.state.modules.get(request.0).is_some()
                    || edge.target().is_some_and(|target| self.state.overrides.replaces(target));
                let place = match (!is_replaced).then(|| self.session.follow(edge)).flatten() {
                    Some(target) => Place::Listed(target),
                    None => {
                        self.records[id].is_prelinked &= !edge.is_answered();
                        self.resolve(ctx, id, request.0, Mode::Import)?
                    }
                };
                targets.push(self.import(ctx, Some(id), request, place)?);
            }
        } else {
            for request in self.records.interface(id.0).requests.clone() {
                let place = self.resolve(ctx, id, &request.specifier, Mode::Import)?;
                targets.push(self.import(
                    ctx,
                    Some(id),
                    (&request.specifier, &request.attributes),
                    place,
                )?);
            }
        }
        self.records[id].requests = Some(targets.into());
        Ok(())
    }

    /// A slot can rest on any module that its importer reaches. So once one of those is not as the
    /// graph has it, the importer binds by name.
    fn spread_deviations(&mut self, unlinked: &[RecordId]) {
        let records = &self.records;
        let relied_on = |id: RecordId| {
            let edges = records.prelinked(id).map(|(p, module)| p.image().graph().requests(module));
            let edges = edges.unwrap_or_default().iter().zip(records[id].requests());
            edges.filter(|(edge, _)| edge.is_answered()).map(move |(_, &target)| (target, id))
        };
        let links = || unlinked.iter().flat_map(|&id| relied_on(id));
        let mut deviating: Vec<RecordId> = links()
            .filter(|(target, _)| !records[*target].is_prelinked)
            .map(|(_, id)| id)
            .collect();
        if deviating.is_empty() {
            return;
        }
        let mut importers = FxHashMap::<RecordId, Vec<RecordId>>::default();
        links().for_each(|(target, id)| importers.entry(target).or_default().push(id));
        while let Some(id) = deviating.pop() {
            self.records[id].is_prelinked = false;
            deviating.extend(importers.remove(&id).unwrap_or_default());
        }
    }
}
