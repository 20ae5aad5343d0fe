//! An embeddable JavaScript runtime on QuickJS-ng, which starts from Preheat's images.
//!
//! ```no_run
//! use preheat_quickjs::{Ending, Options, Runtime};
//!
//! let mut runtime = Runtime::load("app.mjs", Options::default())?;
//! assert_eq!(runtime.run(), Ending::Exited(0));
//! println!("{} modules were cached", runtime.finish().cached);
//! # Ok::<(), preheat_quickjs::Error>(())
//! ```

mod engine;
mod host;
mod linker;
mod loader;
mod object;
mod runtime;

pub use host::{Ending, HostOptions};
pub use preheat_client::{Config, Reason, Report};
pub use rquickjs;
#[cfg(feature = "remote")]
pub use runtime::publish;
pub use runtime::{Error, Options, Runtime};
