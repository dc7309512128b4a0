"""The public interface: what `import calsynth` offers, and what later releases keep working."""

from calsynth.backends.registry import register_backend
from calsynth.backends.solver import Result, Solver, SolverRequest
from calsynth.bounds.arguments import Argument, explain
from calsynth.bounds.checking import check_proof
from calsynth.bounds.cube_proofs import prove_by_cubes
from calsynth.bounds.fewest import Fewest, fewest_pieces
from calsynth.bounds.largest import LargestPiece, largest_piece
from calsynth.bounds.proving import prove
from calsynth.checking.files import verify_file
from calsynth.encodings.builder import Builder
from calsynth.encodings.catalogue import Catalogue
from calsynth.encodings.choices import Choices
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.encoding import Encoding, register_encoding
from calsynth.encodings.exports.header import Export
from calsynth.encodings.exports.writing import export
from calsynth.encodings.freeform.base import FreeForm
from calsynth.encodings.freeform.grid import Grid
from calsynth.encodings.freeform.motions import Motions
from calsynth.jobs.runs import JobOptions
from calsynth.kernel.shapes import count_shapes
from calsynth.kernel.tiling import count_tilings, solved_targets
from calsynth.model.answers import Answer, Evidence, load_answer, save_answer
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.collections import Collection, SetCounts, load_collection, save_collection
from calsynth.model.dates import parse_target, parse_targets
from calsynth.model.errors import CalsynthError, InputError, InputWarning
from calsynth.model.library import load_puzzle, load_set
from calsynth.model.piece_text import parse_piece
from calsynth.model.progress import Round
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.rules import Rule, register_rule
from calsynth.model.shapes import Piece
from calsynth.model.verdicts import Verdict
from calsynth.packing.exchange import decode_packing, export_packing
from calsynth.packing.packer import pack
from calsynth.packing.positions import load_placed
from calsynth.packing.region_search import RegionSearch, search_regions
from calsynth.packing.regions import load_region
from calsynth.packing.results import Packings
from calsynth.packing.strips import StripStudy, decompose_strip
from calsynth.packing.sweep import Sweep, sweep_magnified
from calsynth.render.booklet import save_booklet
from calsynth.render.cutting.files import draw_cut_sheet, save_cut_files
from calsynth.render.heat_map import draw_heat_map
from calsynth.render.pictures import draw_sets, draw_tiling
from calsynth.render.playing import playable_page
from calsynth.render.trace_plot import save_trace_plot
from calsynth.studies.comparison import Comparison, Contradiction, compare
from calsynth.studies.difficulty import Difficulty, measure_difficulty
from calsynth.studies.extremes import find_extreme
from calsynth.studies.families import search_family
from calsynth.studies.generating import Runs, generate
from calsynth.studies.hunt import hunt_refusals
from calsynth.studies.ladder import Rung, ladder_rungs
from calsynth.studies.ranking import Ranking, rank_sets
from calsynth.studies.refusals import Refusals
from calsynth.studies.suite import Instance, suite_instances, write_suite
from calsynth.synth.cegar.candidates import Candidate
from calsynth.synth.cegar.refinements import AddDate, Cut, ForbidTiling
from calsynth.synth.cegar.refiners import Refiner, register_refiner
from calsynth.synth.census.by_sizes import survey
from calsynth.synth.census.checking import check_census
from calsynth.synth.census.recorded import recorded_sets
from calsynth.synth.census.records import Census, load_census, save_census
from calsynth.synth.census.running import take_census
from calsynth.synth.collecting import collect, verify_collection
from calsynth.synth.decoding import decode, other_unsolved
from calsynth.synth.driver import synthesize
from calsynth.synth.given_sets import solve, verify_set
from calsynth.synth.hints import hint
from calsynth.synth.methods import Finding, register_method
from calsynth.synth.options import Options

__all__ = [
    "AddDate",
    "Answer",
    "Argument",
    "Budget",
    "Builder",
    "CalsynthError",
    "Candidate",
    "Catalogue",
    "Census",
    "Choices",
    "CnfBuilder",
    "Collection",
    "Comparison",
    "Contradiction",
    "Cut",
    "Difficulty",
    "Encoding",
    "Evidence",
    "Export",
    "Fewest",
    "Finding",
    "ForbidTiling",
    "FreeForm",
    "Grid",
    "InputError",
    "InputWarning",
    "Instance",
    "JobOptions",
    "LargestPiece",
    "Motions",
    "Options",
    "OutOfTime",
    "Packings",
    "Piece",
    "Puzzle",
    "Question",
    "Ranking",
    "Refiner",
    "Refusals",
    "RegionSearch",
    "Result",
    "Round",
    "Rule",
    "Rung",
    "Runs",
    "SetCounts",
    "Solver",
    "SolverRequest",
    "StripStudy",
    "Sweep",
    "Verdict",
    "check_census",
    "check_proof",
    "collect",
    "compare",
    "count_shapes",
    "count_tilings",
    "decode",
    "decode_packing",
    "decompose_strip",
    "draw_cut_sheet",
    "draw_heat_map",
    "draw_sets",
    "draw_tiling",
    "explain",
    "export",
    "export_packing",
    "fewest_pieces",
    "find_extreme",
    "generate",
    "hint",
    "hunt_refusals",
    "ladder_rungs",
    "largest_piece",
    "load_answer",
    "load_census",
    "load_collection",
    "load_placed",
    "load_puzzle",
    "load_region",
    "load_set",
    "measure_difficulty",
    "other_unsolved",
    "pack",
    "parse_piece",
    "parse_target",
    "parse_targets",
    "playable_page",
    "prove",
    "prove_by_cubes",
    "rank_sets",
    "recorded_sets",
    "register_backend",
    "register_encoding",
    "register_method",
    "register_refiner",
    "register_rule",
    "save_answer",
    "save_booklet",
    "save_census",
    "save_collection",
    "save_cut_files",
    "save_trace_plot",
    "search_family",
    "search_regions",
    "solve",
    "solved_targets",
    "suite_instances",
    "survey",
    "sweep_magnified",
    "synthesize",
    "take_census",
    "verify_collection",
    "verify_file",
    "verify_set",
    "write_suite",
]
