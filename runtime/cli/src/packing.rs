//! What `push` and `export --local` share: taking this project's programs from the local store.

use anyhow::{Context, bail, ensure};
use camino::Utf8PathBuf;
use preheat_client::fleet::{FleetError, Parcel, Shipment};

use crate::{
    output::{Progress, complain, count},
    workplace::Workplace,
};

/// Which of the store's programs leave the machine.
#[derive(clap::Args)]
pub struct Selection {
    /// Only the programs that start at these files [default: all that have run in this project]
    #[arg(value_name = "ENTRY")]
    pub entries: Vec<Utf8PathBuf>,

    /// Leave out modules that have changed since the program ran, and do not fail
    #[arg(long)]
    allow_changed: bool,
}

/// The selected programs, each with the words for it.
pub struct Packed {
    shipments: Vec<(String, Shipment)>,
    /// Whether the user has named each of them.
    are_named: bool,
}

impl Selection {
    pub fn pack(&self, place: &Workplace) -> anyhow::Result<Packed> {
        let programs = place.programs(&self.entries)?;
        let (progress, mut shipments) =
            (Progress::of(programs.len()), Vec::<(String, Shipment)>::new());
        for (number, program) in programs.iter().enumerate() {
            let label =
                format!("{} on {}", place.short(program.entry().as_str()), program.runtime());
            progress.show(number, "packing", &label);
            let shipment = Shipment::of(&place.config, program);
            let shipment = shipment.with_context(|| format!("cannot pack {label}"))?;
            if let Some(first) = shipment.changed().first().filter(|_| !self.allow_changed) {
                bail!(
                    "{label} has changed since it ran, in {}, such as {}. Run it again, name \
                     other entries, or leave those modules out with --allow-changed",
                    count(shipment.changed().len(), "module"),
                    place.short(first.as_str())
                );
            }
            // Images with direct links and without are made from the same parcel.
            match shipments.iter_mut().find(|(_, known)| known.key() == shipment.key()) {
                Some((_, known)) => known.absorb(shipment),
                None => shipments.push((label, shipment)),
            }
        }
        drop(progress);
        for (label, shipment) in &shipments {
            if let Some(first) = shipment.withheld().first() {
                complain(format_args!(
                    "{label} goes without {}, such as {}: a file stays on this machine if it is \
                     excluded, lies outside the project or has an inline source map",
                    count(shipment.withheld().len(), "module"),
                    place.short(first.as_str())
                ));
            }
        }
        Ok(Packed { shipments, are_named: !self.entries.is_empty() })
    }
}

impl Packed {
    /// What `make` gives for each program that has any bytecode to share. `verb` says what that does.
    pub fn parcels(
        &mut self,
        verb: &str,
        mut make: impl FnMut(&mut Shipment) -> Result<Parcel, FleetError>,
    ) -> anyhow::Result<Vec<(String, Parcel)>> {
        const EMPTY: &str =
            "no module is both as it was when it last ran, and one that may be shared";
        let (progress, mut parcels) = (Progress::of(self.shipments.len()), Vec::new());
        for (number, (label, shipment)) in self.shipments.iter_mut().enumerate() {
            progress.show(number, &format!("{verb}ing"), label);
            let parcel = make(shipment).with_context(|| format!("cannot {verb} {label}"))?;
            if parcel.modules() > 0 {
                parcels.push((label.clone(), parcel));
            } else if self.are_named {
                bail!("cannot {verb} {label}: {EMPTY}");
            }
        }
        ensure!(!parcels.is_empty(), "there is nothing to {verb}: {EMPTY}");
        Ok(parcels)
    }
}
