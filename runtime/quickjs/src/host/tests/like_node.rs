//! Each script in `cases` must print what Node 24 prints.
//!
//! To record an expectation: `node --no-warnings NAME.mjs > NAME.out 2>&1`.

use super::printed;

macro_rules! cases {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        fn $test() {
            let source = include_str!(concat!("cases/", $name, ".mjs"));
            // The entry is always called `main.mjs`, and a script may import itself.
            let actual = printed(&source.replace(concat!("./", $name, ".mjs"), "main.mjs"));
            let expected = include_str!(concat!("cases/", $name, ".out"));
            for (line, (actual, expected)) in (1..).zip(actual.lines().zip(expected.lines())) {
                assert_eq!(actual, expected, "line {line} of {}.out", $name);
            }
            assert_eq!(actual, expected);
        }
    )*};
}

cases! {
    values_print_as_in_node: "values",
    lines_break_as_in_node: "layout",
    errors_print_as_in_node: "errors",
    console_methods_and_specifiers_work_as_in_node: "console",
    timers_and_jobs_run_in_nodes_order: "timers",
    text_is_encoded_and_decoded_as_in_node: "encoding",
    urls_and_their_queries_work_as_in_node: "url",
}
