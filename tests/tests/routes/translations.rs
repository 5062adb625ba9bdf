//! String tables, with and without the features that they need.

use oqf_tests::consumer::{Consumer, Route, assert_shows, dependency};

const ON: &str = ", features = [\"translations\"]";

fn game(route: Route, runtime: &str, compiler: &str) -> Consumer {
    let game = Consumer::new("translated", route);
    let compiler = match route {
        Route::Script => format!(
            "[build-dependencies]\n{}",
            dependency("oqf-build", compiler)
        ),
        Route::Macro => dependency("oqf-macros", compiler),
    };
    game.manifest(&(dependency("oqf", runtime) + &compiler))
        .write(
            "quests/q.oqf",
            "quest q  title: \"@title\"\ngo  start step  outcome: done\n",
        )
        .write("quests/strings.en.json", r#"{"title": "Errand"}"#);
    game
}

#[test]
fn tables_are_compiled_in_and_need_both_features() {
    for route in [Route::Script, Route::Macro] {
        assert_shows(
            &game(route, ON, "").refusal(),
            &["translations-off", "strings.en.json"],
        );
        assert_shows(
            &game(route, "", ON).refusal(),
            &["Translator", "translations"],
        );

        let game = game(route, ON, ON);
        game.main(
            "let mut words = oqf::Translator::new(&PACK);
             assert_eq!(words.locale(), Some(locale::EN));
             for locale in PACK.all() {
                 words.set_locale(locale).unwrap();
                 print!(\"{locale}:{};\", words.lookup(PACK.quest(quest::Q).title));
             }",
        );
        assert_eq!(game.run(), "en:Errand;");
        game.write("quests/strings.pt-BR.csv", "key;text\r\ntitle;Recado\r\n");
        assert_eq!(game.run(), "en:Errand;pt-BR:Recado;");
        game.write("quests/strings.pt-BR.csv", "title,{nome}\n");
        assert_shows(
            &game.refusal(),
            &["placeholder-invented", "strings.pt-BR.csv:1:7"],
        );
    }
}
