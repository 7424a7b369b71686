"""`soccerteam plans`."""

import argparse
import json
import sys
from pathlib import Path

from soccerteam.cli.arguments import Subparsers, add_output_arguments
from soccerteam.core.errors import UserError
from soccerteam.core.files import check_output_path, write_atomically

OPEN_PLAY_SCENES_PER_LOG = 40


def add_commands(subparsers: Subparsers) -> None:
    """Add the `plans` command and its actions to `subparsers`. Each handler's docstring is its help text."""
    plans_parser = subparsers.add_parser("plans", help="inspect a knowledge base, or convert it to and from YAML")
    actions = plans_parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    parsers = {}
    handlers = {
        "info": run_info,
        "check": run_check,
        "export": run_export,
        "import": run_import,
        "offsets": run_offsets,
    }
    for name, handler in handlers.items():
        parsers[name] = actions.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        parsers[name].add_argument("file", metavar="FILE", type=Path, help="a knowledge base, or plans in YAML")
        parsers[name].set_defaults(run=handler)
    parsers["info"].add_argument("--json", action="store_true", help="print one JSON object")
    scenes_parser = actions.add_parser("scenes", help=run_scenes.__doc__, description=run_scenes.__doc__)
    scenes_parser.add_argument("logs", nargs="+", metavar="LOG", type=Path, help="any teams' game logs")
    scenes_parser.set_defaults(run=run_scenes)
    add_output_arguments(scenes_parser, "default: scenes.rcg.gz")
    add_output_arguments(parsers["export"], "default: standard output")
    add_output_arguments(parsers["import"], "default: FILE with the suffix .kb")
    add_output_arguments(parsers["offsets"], "default: offsets.yaml")


def run_info(options: argparse.Namespace) -> None:
    """show a knowledge base's contents, and the seed and settings that produced it"""
    import yaml

    from soccerteam.knowledge.summary import summarise_knowledge_base
    from soccerteam.knowledge.yaml_reader import load_plans

    summary = summarise_knowledge_base(load_plans(options.file))
    print(json.dumps(summary) if options.json else yaml.dump(summary, sort_keys=False, default_flow_style=None).strip())


def run_check(options: argparse.Namespace) -> None:
    """check the file's integrity, and that every move is legal and feasible"""
    from soccerteam.knowledge.yaml_reader import load_plans
    from soccerteam.planning.validation import find_violations

    knowledge_base = load_plans(options.file)
    if lines := list(find_violations(knowledge_base)):
        print(*lines, sep="\n")
        raise UserError(f"{options.file}: invalid moves: {len(lines)}")
    print(f"{options.file}: {len(knowledge_base.plans)} plans, all sound")


def run_export(options: argparse.Namespace) -> None:
    """write a knowledge base as YAML"""
    from soccerteam.knowledge.yaml_reader import load_plans
    from soccerteam.knowledge.yaml_writer import to_yaml

    text = to_yaml(load_plans(options.file))
    if options.output:
        check_output_path(options.output, options.force)
        write_atomically(options.output, text.encode())
    else:
        sys.stdout.write(text)


def run_import(options: argparse.Namespace) -> None:
    """build a knowledge base from YAML"""
    from soccerteam.knowledge import kb_file, yaml_reader

    knowledge_base = yaml_reader.load_yaml_plans(options.file)
    output = options.output or options.file.with_suffix(".kb")
    check_output_path(output, options.force)
    kb_file.save_kb(knowledge_base, output, options.force)
    print(f"{len(knowledge_base.plans)} plans stored in {output}")


def run_scenes(options: argparse.Namespace) -> None:
    """write the restarts of game logs, and some of their open play, as one small log for `train --coevolve --scenes`"""
    from soccerteam.core.records import new
    from soccerteam.game.params import Game
    from soccerteam.matches.scenes import read_scenes
    from soccerteam.protocol.gamelog import GameLog, write_log

    output = options.output or Path("scenes.rcg.gz")
    check_output_path(output, options.force)
    if not len(scenes := read_scenes(options.logs, OPEN_PLAY_SCENES_PER_LOG)):
        raise UserError("the logs contain no restart or kick with all 22 players on the pitch")
    write_log(output, GameLog(("Offence", "Defence"), new(Game), scenes, cut_short=True))
    print(f"{len(scenes)} scenes stored in {output}")


def run_offsets(options: argparse.Namespace) -> None:
    """write the learned offsets that a knowledge base was trained with, as a config file"""
    from soccerteam.formation.learned_offsets import read_stored_offsets, save_offsets
    from soccerteam.knowledge.yaml_reader import load_plans

    offsets, output = read_stored_offsets(load_plans(options.file)), options.output or Path("offsets.yaml")
    if offsets is None:
        raise UserError(f"{options.file} stores no learned offsets; those come from `soccerteam train`")
    check_output_path(output, options.force)
    save_offsets(offsets, output)
    print(f"Learned offsets stored in {output}")
