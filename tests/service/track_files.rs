//! Track files, as people save them.

use std::fs;
use std::io::Write;

use support::players::{csv, patrol, patrol_rows};

use crate::cli::run;
use crate::models::path;

fn evaluate(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    evaluate_with(&[], bytes)
}

fn evaluate_with(flags: &[&str], bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(path(&folder, "tracks.csv"), bytes).unwrap();
    run(
        &[&["evaluate", "--up=z", "--speed=30", "--radius=0.5", &path(&folder, "tracks.csv")], flags]
            .concat(),
        b"",
    )
}

#[test]
fn every_form_of_a_file_trains_the_same_model() {
    let mut rows = patrol_rows(4, 6.0, 0);
    rows.iter_mut().for_each(|row| row[4] = "0".to_owned());
    let plain = csv(&rows);
    let written = |head: &str, row: &dyn Fn(&[String; 5]) -> String| {
        rows.iter().map(row).fold(head.to_owned(), |text, row| text + &row)
    };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(plain.as_bytes()).unwrap();
    let mut shuffled = rows.clone();
    shuffled.sort_by(|one, other| one[2].cmp(&other[2]));
    let names = ["zoë", "\"b, \"\"the\"\" third\"", "10", "a"];
    let forms: [Vec<u8>; 9] = [
        plain.clone().into(),
        format!("{plain}\u{feff}{plain}").into(),
        gzip.finish().unwrap(),
        csv(&shuffled).replace('\n', "\r").into(),
        format!("\u{feff}Match 3, \"final\"\r\n\r\n{}", plain.replace('\n', "\r\n,,,,\r\n\r\n")).into(),
        format!("sep=;\n{}", plain.replace(',', ";").replace('.', ",")).into(),
        format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        written("Y, health, Time (s), X, Player\n", &|[track, t, x, y, _]| {
            format!("{y}, 9, {t}, {x},{}\n", names[track.parse::<usize>().unwrap()])
        })
        .into(),
        written("track,t,x,y,z\n", &|row| format!("{}\n", row.join(",")).repeat(2)).into(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let models = forms.map(|form| {
        let (tracks, model) = (path(&folder, "tracks.csv"), path(&folder, "a.model"));
        fs::write(&tracks, form).unwrap();
        run(&["train", "--up=z", "--out", &model, &tracks], b"").unwrap();
        fs::read(model).unwrap()
    });
    assert_eq!(models.iter().position(|model| *model != models[0]), None);
}

#[test]
fn gaps_and_teleports_split_a_track() {
    let shots = |change: fn(f64) -> (f64, f64)| {
        let rows =
            (0..=200).map(|step| change(f64::from(step) / 10.0)).map(|(time, x)| format!("a,{time},{x},0\n"));
        evaluate(rows.fold("track,t,x,y\n".to_owned(), |text, row| text + &row))
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(shots(|time| (time, time)), "33");
    assert_eq!(shots(|time| (if time > 10.0 { time + 5.0 } else { time }, time)), "25");
    assert_eq!(shots(|time| (time, if time > 10.0 { time + 50.0 } else { time })), "25");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    for (text, words) in [
        ("", "line 1: expected a row of column names"),
        ("0,0,1,2,3\n", "line 1: expected a row of column names"),
        ("title\ntrack,x,y,z\n", "line 2: no column is named t"),
        ("track,t,x,X,y\n", "line 1: both \"x\" and \"X\""),
        ("id,player,t,x,y\n", "line 1: both \"id\" and \"player\""),
        ("track,t (ms),x,y\n", "line 1: the column \"t (ms)\" must be in seconds"),
        ("track,t,x,y,altitude\n", "line 1: no column is named z"),
        ("track,t,x,y\n0,0,1,2\n\n\n0,0.1,one,2\n", "line 5: \"x\" is \"one\""),
        (
            "track,t,ball_x,ball_y,car_x,car_y\n",
            "line 1: both ball_x,ball_y and car_x,car_y could be the position",
        ),
        ("track,t,vel_x,vel_y\n", "line 1: no column is named x"),
        ("track,t,x,y\n,ms,m,m\n", "line 2: the column \"t\" must be in seconds"),
        ("track,t,x,y\n,s,m,cm\n", "line 2: the position's columns must have the same unit"),
        ("track,t,x,z\n", "line 1: no column is named y"),
        ("track,t,x (m),y (cm)\n", "line 1: \"x (m)\" and \"y (cm)\" must have the same unit"),
        ("track,t,x,y,note\n0,0,1,2,\"a\n0,0.1,1,2,b\n", "line 2: a quote opens here"),
        ("track,t,x,y\n0,0,inf,2\n", "line 2: \"x\" is \"inf\""),
        ("track,t,x,y\n0,0,1\n", "line 2: \"y\" is empty"),
        ("track,t,x,y\n0,0,1,1,5,2,5\n", "line 2: it has 7 fields"),
        ("track;t;x;y\n0;0,5;1;2\n0;0,6;1.234;2\n", "line 3: \"x\" is \"1.234\", and line 2 has ','"),
        ("track,t,x,y\n0,0,1,2\n0,0.1,1,2\n0,0,3,4\n", "line 4: line 2 has the same track at the same time"),
        ("track,t,x,y\n0,0,1,2\n0,33,1,3\n", "line 3: samples are about 33 apart"),
    ] {
        let error = evaluate(text).unwrap_err();
        assert!(error.contains(&format!("tracks.csv: {words}")), "{error}");
    }
    assert!(evaluate([0x1f, 0x8b, 8, 0]).unwrap_err().contains("tracks.csv: the gzip data is damaged"));
}

/// Two players at 8 Hz, each row written by `row` from the player, the step and `x,y,z`.
fn two_players(head: &str, row: impl Fn(u32, u32, String) -> String) -> String {
    let line = |step: u32, player: u32| {
        let place = patrol(f64::from(step) / 8.0 + 1.7 * f64::from(player));
        row(player, step, format!("{:.3},{:.3},{:.3}", place.x, place.y, place.z)) + "\n"
    };
    (0..60)
        .flat_map(|step| [line(step, 0), line(step, 1)])
        .fold(format!("{head}\n"), |text, line| text + &line)
}

fn plain(head: &str) -> String {
    two_players(head, |player, step, place| format!("{player},{},{place}", f64::from(step) / 8.0))
}

#[test]
fn published_forms_give_the_report_of_the_plain_one() {
    let report = evaluate(plain("track,t,x,y,z")).unwrap();
    let date = |step: u32| format!("2024-03-09T12:00:{:06.3}", f64::from(step) / 8.0);
    for (flags, text) in [
        ("", plain("track_id,time_s,x_m,y_m,z_m")),
        ("", plain("Player,Time,LocX,LocY,LocZ")),
        ("", plain("id,t,x_position,y_position,z_position")),
        ("", plain("id,t,world_X,world_Y,world_Z")),
        ("", plain("id,t,level_x,level_y,level_z")),
        ("", plain("id,t,Director.pos.x,Director.pos.y,Director.pos.z")),
        (
            "",
            two_players(
                "id,t,ball_vx,ball_vy,euler_x,euler_y,dx,dy,x_dot,y_dot,ball_x,ball_y,ball_z",
                |player, step, place| format!("{player},{},0,0,0,0,0,0,0,0,{place}", f64::from(step) / 8.0),
            ),
        ),
        ("", plain("id,t,Location.X,Location.Y,Location.Z")),
        ("", plain("id,t,Pawn.Root.X (cm),Pawn.Root.Y (cm),Pawn.Root.Z (cm)")),
        ("", plain("id,t,x,y,z\n,s,m,m,m")),
        ("", plain("id,t,x,y,z\n-,[s],[studs],[studs],[studs]")),
        (
            "",
            two_players("id,t,vel_x,vel_y,vel_z,world_x,world_y,world_z", |player, step, place| {
                format!("{player},{},0,0,0,{place}", f64::from(step) / 8.0)
            }),
        ),
        (
            "",
            two_players("player_id,name,time,x,y,z", |player, step, place| {
                format!("{player},bot,{},{place}", f64::from(step) / 8.0)
            }),
        ),
        (
            "",
            two_players("id,timestamp,x,y,z", |player, step, place| {
                format!("{player},{}+02:00,{place}", date(step))
            }),
        ),
        (
            "",
            two_players("id,time,x,y,z", |player, step, place| {
                format!("{player},{},{place}", date(step).replace('T', " "))
            }),
        ),
        ("--track-column=who --time-column=WHEN --position-columns=e,n,u", plain("who,when,e,n,u")),
        (
            "--track-column=steamid --time-column=tick --time-rate=64",
            two_players("X,Y,Z,tick,steamid,name", |player, step, place| {
                format!("{place},{},{player},bot", 8 * step)
            }),
        ),
        (
            "--time-rate=1000",
            two_players("id,time_ms,x,y,z", |player, step, place| {
                format!("{player},{},{place}", 1_700_000_000_000 + 125 * u64::from(step))
            }),
        ),
        (
            "--track-column=team,name",
            two_players("team,name,t,x,y,z", |player, step, place| {
                format!("{player},bot,{},{place}", f64::from(step) / 8.0)
            }),
        ),
    ] {
        assert_eq!(
            evaluate_with(&flags.split_whitespace().collect::<Vec<_>>(), &text).as_ref(),
            Ok(&report),
            "{}",
            &text[..80]
        );
    }
    let alone = two_players("Time,PosX,PosY,PosZ", |player, step, place| {
        if player == 0 { format!("{},{place}", f64::from(step) / 8.0) } else { String::new() }
    });
    assert!(evaluate(alone).unwrap().starts_with("7 shots"));
}

#[test]
fn a_row_with_no_time_or_no_position_is_a_gap_that_is_counted() {
    let with_gaps = |rows: &str| evaluate(plain("track,t,x,y,z") + rows).unwrap();
    assert!(with_gaps("0,3.01,,,\n").starts_with("1 gap"));
    assert!(with_gaps("0,,1,2,3\n1,NaN,1,2,3\n").starts_with("2 gaps"));
    assert!(with_gaps("0,3.01,NaN,NaN,NaN\n1,3.01,1,2,\n").starts_with("2 gaps"));
    assert!(with_gaps("0,3.01,,,\n").ends_with(&with_gaps("")));
}

#[test]
fn woven_tracks_are_separated_or_refused_with_the_column_that_would() {
    let time = |player: u32, step: u32| f64::from(step) / 8.0 + f64::from(player) / 32.0;
    let rounds = two_players("round,player,t,x,y,z", |round, step, place| {
        format!("{round},7,{},{place}", time(round, step))
    });
    let mut lines: Vec<_> = rounds.lines().collect();
    lines[1..].sort_by_key(|line| &line[..1]);
    assert_eq!(evaluate(lines.join("\n")), evaluate_with(&["--track-column=round,player"], &rounds));

    for (text, advice) in [
        (rounds, "--track-column round,player separates them"),
        (plain("steamid,t,x,y,z"), "--track-column steamid separates them"),
        (plain("steamid,t,x,y,z") + "9,99,0,0,-999999\n", "--track-column"),
        (
            two_players("name,t,x,y,z", |player, step, place| format!("bot,{},{place}", time(player, step))),
            "apart with --track-column",
        ),
    ] {
        let error = evaluate(text).unwrap_err();
        assert!(error.contains(advice) && error.contains(r#""t", "x", "y", "z""#), "{error}");
    }
}

#[test]
fn noise_and_fast_strafing_are_not_taken_for_weaving() {
    let random = &mut support::random::Random::new(1);
    for (speed, leg, noise) in [(5.0, 0.09, 0.0), (5.0, 0.12, 0.01), (5.0, 0.4, 0.2), (0.5, 9.0, 0.3)] {
        let row = |step: u32| {
            let time = f64::from(step) / 30.0;
            let [x, y, z] = (random.vector(1.0) * noise).to_array();
            format!("0,{time},{},{y},{z}\n", x + speed * (time % (2.0 * leg) - leg).abs())
        };
        let report = evaluate("track,t,x,y,z\n".to_owned() + &(0..600).map(row).collect::<String>());
        assert!(report.is_ok(), "{speed} {leg} {noise}: {report:?}");
    }
}

#[test]
fn players_side_by_side_are_still_taken_for_weaving() {
    for (players, apart) in [(2, 1.0), (2, 3.0), (3, 5.0), (4, 100.0)] {
        let row = |step: u32| {
            let time = f64::from(step) / f64::from(10 * players);
            format!("0,{time},{},{},0\n", 5.0 * time, apart * f64::from(step % players))
        };
        let report =
            evaluate("track,t,x,y,z\n".to_owned() + &(0..200 * players).map(row).collect::<String>());
        assert!(report.as_ref().is_err_and(|error| error.contains("woven")), "{players} {apart}: {report:?}");
    }
}

#[test]
fn a_message_about_columns_lists_them_and_the_flag_that_settles_it() {
    for (flags, head, flag) in [
        ("", "steamid,tick,x,y,z", "--time-column"),
        ("", "track,t,x,y,PosZ_uu", "--position-columns"),
        ("", "track,t,x,y,alt", "--position-columns"),
        ("", "who,when,e,n,u", "--position-columns"),
        ("", "track,t,x,q,z", "--position-columns"),
        ("", "id,player,t,x,y", "--track-column"),
        ("", "id,time_ms,x,y,z", "--time-rate"),
        ("--track-column=nobody", "id,t,x,y,z", "--track-column"),
        ("--position-columns=x", "id,t,x,y,z", "--position-columns"),
    ] {
        let error = evaluate_with(&flags.split_whitespace().collect::<Vec<_>>(), plain(head)).unwrap_err();
        assert!(
            error.contains(flag) && head.split(',').all(|name| error.contains(&format!("{name:?}"))),
            "{error}"
        );
    }
}
