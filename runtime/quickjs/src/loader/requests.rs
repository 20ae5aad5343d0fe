//! Follows a module's static imports, until all that they reach has records.

use std::rc::Rc;

use preheat_client::resolve::{Format, Mode};
use preheat_client::{Found, Interface, Modules, Place, Syntax, scan};
use rquickjs::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::errors::{Failure, Kind};
use super::{host_module::is_host, records::RecordId, registry::Loading};

const JSON_ATTRIBUTES: &str = "type=json";

fn check_attributes(attributes: &str, format: Format, name: &str) -> Option<Failure> {
    let (kind, code, message) = match (attributes, format) {
        _ if format == Format::Other || format.is_typescript() => (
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

impl Loading<'_, '_> {
    /// Resolves `specifier` for a record, or throws.
    pub(super) fn resolve(
        &mut self,
        importer: RecordId,
        specifier: &str,
        mode: Mode,
    ) -> Result<Place> {
        let resolved = self.locate(&self.records[importer].place.clone(), specifier, mode);
        resolved.map_err(|error| match mode {
            Mode::Import => self.throw_at(Failure::from(&error), Some(importer), (specifier, None)),
            // The error's stack already shows where `require` was called.
            Mode::Require => Failure::from(&error).throw(self.ctx),
        })
    }

    /// The record that an import gets, given the place that its specifier leads to.
    pub(super) fn import(
        &mut self,
        importer: Option<RecordId>,
        (specifier, attributes): (&str, &str),
        place: Place,
    ) -> Result<RecordId> {
        let refuse = |loader: &Self, failure: Option<Failure>| {
            failure.map_or(Ok(()), |f| Err(loader.throw_at(f, importer, (specifier, None))))
        };
        // What is not JavaScript must be refused before it is parsed as such.
        let check_file = |loader: &mut Self| {
            let path = loader.path(&place);
            let format = loader.cache.session.format(path.as_str().into()).ok();
            refuse(loader, format.and_then(|it| check_attributes(attributes, it, &path)))
        };
        if self.records.registered(&place).is_none()
            && matches!(place, Place::File(..))
            && !is_host(&place)
        {
            check_file(self)?;
        }
        // That check costs time, so a file that the image lists gets it only if it fails to load.
        let id = self.instance(place.clone()).or_else(|error| check_file(self).and(Err(error)))?;
        let record = &self.records[id];
        refuse(self, check_attributes(attributes, record.format, &record.name))?;
        Ok(id)
    }

    /// Loads all that `root` imports, and lists the records that are not linked, dependencies first.
    pub(super) fn load_graph(&mut self, root: RecordId) -> Result<Vec<RecordId>> {
        let mut unlinked = Vec::new();
        let mut seen = FxHashSet::default();
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(id) = next.filter(|&id| !self.records[id].is_linked && seen.insert(id)) {
                self.load_requests(id)?;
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
        self.spread_differences(&unlinked);
        Ok(unlinked)
    }

    fn load_requests(&mut self, id: RecordId) -> Result<()> {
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
                let place = match (!is_replaced).then(|| self.cache.session.follow(edge)).flatten()
                {
                    Some(target) => Place::Listed(target),
                    None => {
                        self.records[id].is_prelinked &= !edge.is_answered();
                        self.resolve(id, request.0, Mode::Import)?
                    }
                };
                targets.push(self.import(Some(id), request, place)?);
            }
        } else {
            for request in self.records.interface(id.0).requests.clone() {
                let place = self.resolve(id, &request.specifier, Mode::Import)?;
                let request = (&*request.specifier, &*request.attributes);
                targets.push(self.import(Some(id), request, place)?);
            }
        }
        self.records[id].requests = Some(targets.into());
        Ok(())
    }

    /// Adds the names that a CommonJS module passes on, as in `module.exports = require("x")`. Those
    /// modules are only scanned, because the program may change them before it requires them.
    fn add_passed_on_names(&mut self, id: RecordId) {
        if self.records.interface(id.0).passes_on.is_empty() {
            return;
        }
        let mut interface = self.records.interface(id.0).clone();
        let place = self.records[id].place.clone();
        let mut seen = FxHashSet::from_iter([place.clone()]);
        let mut pending = vec![(place, std::mem::take(&mut interface.passes_on))];
        while let Some((importer, specifiers)) = pending.pop() {
            for specifier in specifiers {
                if let Ok(place) = self.locate(&importer, &specifier, Mode::Require)
                    && seen.insert(place.clone())
                    && let Some(passed_on) = self.commonjs_interface(&place)
                {
                    passed_on.exports.keys().for_each(|name| interface.declare(name));
                    pending.push((place, passed_on.passes_on));
                }
            }
        }
        self.records[id].interface = Rc::new(interface).into();
    }

    fn commonjs_interface(&mut self, place: &Place) -> Option<Interface> {
        if is_host(place) {
            return None;
        }
        match self.cache.session.find(place).ok()? {
            Found::InImage(module) => Some(self.cache.session.image()?.graph().interface(module))
                .filter(|interface| interface.syntax == Syntax::CommonJs),
            Found::Source(source) => match source.format {
                Format::Module | Format::Json => None,
                format if format != Format::CommonJs && scan::has_module_syntax(&source.text) => {
                    None
                }
                _ => Some(Interface::from(scan::commonjs_exports(&source.text))),
            },
        }
    }

    /// Through re-exports, a binding in the image can depend on any module that its importer
    /// reaches. So once one of those differs from the image, the importer must bind by name.
    fn spread_differences(&mut self, unlinked: &[RecordId]) {
        let records = &self.records;
        let relied_on = |id: RecordId| {
            let edges = records.prelinked(id).map(|(p, module)| p.image().graph().requests(module));
            let edges = edges.unwrap_or_default().iter().zip(records[id].requests());
            edges.filter(|(edge, _)| edge.is_answered()).map(move |(_, &target)| (target, id))
        };
        let links = || unlinked.iter().flat_map(|&id| relied_on(id));
        let mut differing: Vec<RecordId> = links()
            .filter(|(target, _)| !records[*target].is_prelinked)
            .map(|(_, id)| id)
            .collect();
        if differing.is_empty() {
            return;
        }
        let mut importers = FxHashMap::<RecordId, Vec<RecordId>>::default();
        links().for_each(|(target, id)| importers.entry(target).or_default().push(id));
        while let Some(id) = differing.pop() {
            self.records[id].is_prelinked = false;
            differing.extend(importers.remove(&id).unwrap_or_default());
        }
    }
}
