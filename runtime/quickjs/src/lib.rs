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
//!
//! To run the same code many times over, give each tenant a [`Realm`] for its globals and a
//! [`Loader`] for its modules. All of them run the code of one [`Program`].
//!
//! ```no_run
//! # use preheat_quickjs::{LoaderOptions, Options, Runtime, rquickjs::Function};
//! # #[cfg(feature = "tokio")]
//! # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
//! let runtime = Runtime::open("app.mjs", Options::default())?;
//! let tenant = runtime.new_realm()?.new_loader(runtime.program(), LoaderOptions::default())?;
//! let reply: String = tenant
//!     .call("./app.mjs", |app| app.get::<_, Function>("handle")?.call(("a request",)))
//!     .await?;
//! # Ok(()) }
//! ```

mod direct;
#[cfg(feature = "tokio")]
mod driver;
mod engine;
mod format;
mod host;
mod linker;
mod loader;
mod realm;
mod runtime;
mod values;

#[cfg(feature = "tokio")]
pub use host::tasks::spawn;
pub use host::{DrainScope, Ending, HostOptions, Stop};
pub use loader::{Counters, HostModule, Program};
pub use preheat_client::{Config, Reason, Report};
pub use realm::{Loader, LoaderOptions, Realm};
pub use rquickjs;
#[cfg(feature = "remote")]
pub use runtime::publish;
pub use runtime::{Error, Options, Runtime, linker};
