//! Finds the application behind a launcher: a script that Node starts only so that it loads another.
//!
//! The program is filed under the application, so it has one image however it is started. A wrong
//! guess loads no other file, since an image never decides that.

use std::{env, path::Path};

use camino::{Utf8Path, Utf8PathBuf};

/// Lambda's runtime tries these endings on a handler's module, in this order.
const HANDLER_ENDINGS: [&str; 4] = ["", ".js", ".mjs", ".cjs"];

/// The real path of the file that `script` is about to load, if it is a launcher.
pub(crate) fn application_of(script: &Utf8Path) -> Option<Utf8PathBuf> {
    let application = of_pm2(script).or_else(|| of_lambda(script))?;
    let application = application.canonicalize_utf8().ok().filter(|it| it.is_file())?;
    // The application's settings will apply, and must not displace a project's own, such as its keys.
    let mut own_folders = script.ancestors().take_while(|folder| !application.starts_with(folder));
    (!own_folders.any(|folder| folder.join("preheat.toml").exists())).then_some(application)
}

fn of_pm2(script: &Utf8Path) -> Option<Utf8PathBuf> {
    #[derive(serde::Deserialize)]
    struct Process {
        pm_exec_path: Utf8PathBuf,
    }
    match script.file_name()? {
        // A cluster's worker has its variables in one, until this script has unpacked them.
        "ProcessContainer.js" => {
            Some(serde_json::from_str::<Process>(&env::var("pm2_env").ok()?).ok()?.pm_exec_path)
        }
        "ProcessContainerFork.js" => Some(env::var("pm_exec_path").ok()?.into()),
        _ => None,
    }
}

fn of_lambda(script: &Utf8Path) -> Option<Utf8PathBuf> {
    let (root, handler) = if script.ends_with("aws-lambda-ric/bin/index.mjs") {
        (env::current_dir().ok()?, env::args_os().next_back()?.into_string().ok()?)
    } else {
        let handler = env::var("_HANDLER").ok()?;
        let root = Path::new(&env::var_os("LAMBDA_TASK_ROOT")?).canonicalize().ok()?;
        // The function's own children have these variables too.
        let is_runtime = !script.starts_with(&root) || script.file_stem() == Some("bootstrap");
        is_runtime.then_some((root, handler))?
    };
    // It is a module's path, a dot, and the names that lead to the function.
    let handler = Utf8PathBuf::try_from(root).ok()?.join(handler);
    let (module, _) = handler.file_name()?.split_once('.')?;
    let mut files =
        HANDLER_ENDINGS.iter().map(|it| handler.with_file_name(format!("{module}{it}")));
    files.find(|file| file.is_file())
}
