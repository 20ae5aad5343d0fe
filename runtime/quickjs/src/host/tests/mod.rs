//! Scripts run on a real engine. Dropping each runtime also runs the engine's check for leaks.

mod endings;
mod globals;
mod like_node;

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use rquickjs::{Context, Module, Runtime};

use super::{Ending, HostOptions};
use crate::host;

/// Records each write.
#[derive(Clone, Default)]
struct Sink(Rc<RefCell<Vec<String>>>);

impl Sink {
    fn text(&self) -> String {
        self.0.borrow().concat()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().push(String::from_utf8(bytes.to_vec()).expect("output is UTF-8"));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn options(stdout: &Sink, stderr: &Sink) -> HostOptions {
    let (stdout, stderr) = (Box::new(stdout.clone()), Box::new(stderr.clone()));
    HostOptions { stdout, stderr, ..HostOptions::default() }
}

fn install(options: HostOptions) -> Context {
    let runtime = Runtime::new().unwrap();
    let context = Context::full(&runtime).unwrap();
    host::install(&context, options, None).unwrap();
    context
}

/// Runs `main` as an ES module that can import `modules`.
fn run_with(options: HostOptions, modules: &[(&str, &str)], main: &str) -> Ending {
    let context = install(options);
    context.with(|ctx| {
        for &(name, source) in modules {
            Module::declare(ctx.clone(), name, source).unwrap();
        }
        host::run(&ctx, Module::evaluate(ctx.clone(), "main.mjs", main).map(Some))
    })
}

/// Returns the ending, and both streams as one text.
fn run_modules(modules: &[(&str, &str)], main: &str) -> (Ending, String) {
    let output = Sink::default();
    (run_with(options(&output, &output), modules, main), output.text())
}

fn run(main: &str) -> (Ending, String) {
    run_modules(&[], main)
}

/// What a program that must succeed prints.
#[track_caller]
fn printed(main: &str) -> String {
    let (ending, output) = run(main);
    assert_eq!(ending, Ending::Exited(0), "after printing:\n{output}");
    output
}
