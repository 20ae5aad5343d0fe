//! What Node's options mean for the cache.

use std::mem::take;

/// Under these, loading the addon throws, and Node may refuse even to read the loader.
const PERMISSIONS: [&str; 3] = ["--permission", "--permission-audit", "--experimental-permission"];
/// Under these, cached code could be told from fresh code, or options or files could come from
/// elsewhere.
const STEP_ASIDE: [&str; 10] = [
    "--inspect",
    "--inspect-brk",
    "--inspect-wait",
    "--experimental-test-coverage",
    "--experimental-policy",
    "--experimental-config-file",
    "--experimental-default-config-file",
    "--experimental-vfs",
    "--build-snapshot",
    "--snapshot-blob",
];
/// These make Node resolve, or tell formats apart, in ways that Preheat's resolver does not know.
const OTHER_RULES: [&str; 6] = [
    "--preserve-symlinks",
    "--preserve-symlinks-main",
    "--experimental-package-map",
    "--experimental-default-type",
    "--no-experimental-detect-module",
    "--experimental-test-module-mocks",
];
/// Their values are code or lead to it, which has no bearing on the ids and may hold a secret.
const CODE: [&str; 8] = ["--require", "-r", "--import", "--eval", "-e", "--print", "-p", "-pe"];
const ASYNC_HOOKS: [&str; 2] = ["--loader", "--experimental-loader"];
const ENV_FILES: [&str; 2] = ["--env-file", "--env-file-if-exists"];

/// The options of one Node process or worker.
#[derive(Clone, Debug, Default)]
pub struct Flags(Vec<(String, Option<String>)>);

impl Flags {
    /// Reads `NODE_OPTIONS`, and then `arguments` up to the script's name.
    pub fn new(node_options: &str, arguments: impl IntoIterator<Item = String>) -> Self {
        let mut flags: Vec<(String, Option<String>)> = Vec::new();
        for word in split(node_options).into_iter().chain(arguments) {
            if word.starts_with('-') && word != "--" {
                let (name, value) =
                    word.split_once('=').map_or((&*word, None), |(n, v)| (n, Some(v)));
                flags.push((name.replace('_', "-"), value.map(String::from)));
            } else if let Some((_, value @ None)) = flags.last_mut().filter(|_| word != "--") {
                // This may be the script after all. Taking it for a value only reads too far.
                *value = Some(word);
            } else {
                break;
            }
        }
        Self(flags)
    }

    fn any(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| self.0.iter().any(|(given, _)| given == name))
    }

    /// Whether Node reads variables from a file. It drops that file's `NODE_OPTIONS` if the
    /// environment has its own.
    pub fn has_env_file(&self) -> bool {
        self.any(&ENV_FILES).is_some()
    }

    /// A flag under which Node has to run without the cache.
    pub fn rules_out_caching(&self) -> Option<&'static str> {
        self.any(&PERMISSIONS).or(self.any(&STEP_ASIDE))
    }

    pub(crate) fn names(&self) -> String {
        self.0.iter().map(|(name, _)| &**name).collect()
    }

    pub(crate) fn in_words(&self) -> Vec<String> {
        let options = self
            .0
            .iter()
            .filter(|(name, _)| !CODE.iter().chain(&ASYNC_HOOKS).any(|code| code == name));
        let word = |(name, value): &(String, Option<String>)| match value {
            Some(value) => format!("{name}={value}"),
            None => name.clone(),
        };
        options.map(word).collect()
    }

    pub(crate) fn rules_out_replay(&self) -> bool {
        self.any(&OTHER_RULES).is_some()
    }

    pub(crate) fn traces_required_modules(&self) -> bool {
        self.any(&["--trace-require-module"]).is_some()
    }

    pub(crate) fn has_async_hooks(&self) -> bool {
        self.any(&ASYNC_HOOKS).is_some()
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = String> {
        let given = self.0.iter().filter(|(name, _)| name == "--conditions" || name == "-C");
        given.filter_map(|(_, value)| value.clone())
    }
}

/// Splits `NODE_OPTIONS` as Node does: at spaces outside double quotes.
fn split(node_options: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut characters = node_options.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' if is_quoted => word.extend(characters.next()),
            '"' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// `node_options`, with `preload` required before anything else, and only once.
pub fn with_preload(node_options: &str, preload: &str) -> String {
    let ours = format!("--require \"{}\"", preload.replace('\\', "\\\\").replace('"', "\\\""));
    match node_options {
        "" => ours,
        _ if node_options.contains(&ours) => node_options.to_owned(),
        _ => format!("{ours} {node_options}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(node_options: &str, arguments: &[&str]) -> Flags {
        Flags::new(node_options, arguments.iter().map(|&argument| argument.to_owned()))
    }

    #[test]
    fn conditions_are_read_in_every_spelling() {
        let found =
            flags(r#"-C a  --conditions="b \"c\"""#, &["--conditions", "d", "app.js", "-C", "e"]);
        assert_eq!(found.conditions().collect::<Vec<_>>(), ["a", "b \"c\"", "d"]);
    }

    #[test]
    fn only_a_feature_that_is_on_rules_out_caching() {
        let idle = flags("", &["--inspect-port=0", "--test-coverage-lines=80"]);
        assert_eq!(idle.rules_out_caching(), None);
        assert_eq!(flags("--inspect_brk=0", &[]).rules_out_caching(), Some("--inspect-brk"));
        assert_eq!(
            flags("", &["--allow-fs-read", "/", "--permission"]).rules_out_caching(),
            Some("--permission")
        );
        assert_eq!(flags("", &["app.js", "--permission"]).rules_out_caching(), None);
    }

    #[test]
    fn a_preload_path_stays_one_word() {
        let path = r#"/a b/"c"\ --inspect/register.cjs"#;
        let options = with_preload("--no-warnings", path);
        assert_eq!(split(&options), ["--require", path, "--no-warnings"]);
        assert_eq!(with_preload(&options, path), options);
    }
}
