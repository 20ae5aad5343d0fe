//! Finds the uses of namespaces in a module's code, and turns them into direct links.

#![allow(unsafe_code, reason = "calls into `accesses.c` and `links.c`")]

use preheat_client::Variable;
use rquickjs::{Ctx, Result};
use zerocopy::{FromBytes, IntoBytes};

use super::ffi::{self, raw, succeeded};
use super::{Atom, Module, code::aligned};
use crate::format::section::MAX_LINK_DEPTH;

/// One use of a variable that holds a namespace.
#[derive(FromBytes)]
#[repr(C)]
pub(crate) struct Access {
    /// The variable's position among those that were asked for.
    pub import: u32,
    site: u32,
    depth: u32,
    names: [u32; MAX_LINK_DEPTH],
}

impl Access {
    /// The chain of properties that it reads: `a` and `b` in `ns.a.b`.
    pub fn names(&self) -> impl Iterator<Item = Atom> {
        self.names[..self.depth as usize].iter().map(|&name| Atom(name))
    }
}

/// A copy of one module's code, and the accesses in it.
pub(crate) struct Rewriter {
    code: Vec<u32>,
    pub accesses: Vec<Access>,
}

impl Rewriter {
    /// `code` is what `write.c` wrote, with no links. `None` if memory runs out.
    pub fn new(code: &[u8], root: u32, variables: &[Variable]) -> Option<Self> {
        let (code, mut rows) = (aligned(code), Vec::new());
        // SAFETY: the code is the compiler's or a verified payload's. C checks the variables.
        let status = unsafe {
            let (code, count) = (code.as_ptr().cast(), variables.len() as u32);
            ffi::ph_find_accesses(code, root, variables.as_ptr(), count, ffi::append, &mut rows)
        };
        let read = |row| Access::read_from_bytes(row).expect("C wrote whole rows");
        let accesses = rows.chunks(size_of::<Access>()).map(read).collect();
        (status == 0).then_some(Self { code, accesses })
    }

    /// Makes an access follow `link` in place of its first `depth` names, unless the module has
    /// too many links.
    pub fn link(&mut self, access: usize, link: usize, depth: usize) -> bool {
        let Access { site, depth: most, .. } = self.accesses[access];
        assert!((1..=most as usize).contains(&depth));
        let site = self.code.as_mut_bytes()[site as usize..].as_mut_ptr();
        // SAFETY: an access that has names begins with an instruction as long as a link.
        unsafe { ffi::ph_write_link(site, link as u32, depth as u32) }
    }

    pub fn into_code(self) -> Vec<u32> {
        self.code
    }
}

/// Where one link leads in one loader.
pub(crate) struct LinkTarget {
    /// The module whose namespace a callee gets as `this`.
    pub holder: Module,
    pub exporter: Module,
    /// `None` for the exporter's namespace.
    pub variable: Option<Variable>,
}

impl Module {
    /// Binds the links in this module's code. Call it after every module's `prepare`, and before
    /// this one's `finish_linking`.
    pub fn set_links(self, ctx: &Ctx<'_>, links: impl Iterator<Item = LinkTarget>) -> Result<()> {
        let row = |link: LinkTarget| ffi::Link {
            holder: link.holder.0.as_ptr(),
            exporter: link.exporter.0.as_ptr(),
            variable: link.variable.unwrap_or(Variable::MAX),
        };
        let rows: Vec<_> = links.map(row).collect();
        // SAFETY: see `Module`. Code with links runs in place, and C checks the variables' numbers.
        succeeded(unsafe {
            ffi::ph_set_links(raw(ctx), self.0.as_ptr(), rows.as_ptr(), rows.len() as u32)
        })
    }
}
