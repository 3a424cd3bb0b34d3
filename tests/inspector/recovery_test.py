"""The copies that the inspector keeps of edits that have not been saved."""

import unittest
from pathlib import Path

from inspected_game import LEVEL, LevelTest, wait_for


def level_with(points: int) -> str:
    return LEVEL.replace("0]}\n\n", f"0]}}\n    Health: {{points: {points}}}\n\n")


class Recovery(LevelTest):
    def copies(self) -> list[str]:
        try:
            return [copy.read_text("utf-8") for copy in Path(self.game.temporary.name).glob(
                f"warren-unsaved-*{self.folder}/Yard.yml")]
        except FileNotFoundError:  # The folder is being removed.
            return ["changing"]

    def edit(self, points: int) -> None:
        self.game.call("set", entity=self.west, component="Health", value={"points": points})

    def end(self) -> str:
        """What the game says of its unsaved edits."""
        assert self.game.process.stdin and self.game.process.stdout
        self.game.process.stdin.close()
        self.game.process.stdin = None
        return self.game.process.stdout.read()

    def test_unsaved_edits_have_a_copy_until_they_are_saved(self) -> None:
        for points in (120, 121):
            self.edit(points)
            wait_for(lambda: self.copies() == [level_with(points)], "the copy")
        self.assertEqual(self.read("Yard.yml"), LEVEL)
        self.game.call("save", plan=self.game.call("plan-save", template="Yard")["plan"])
        wait_for(lambda: not self.copies(), "the copy to go")

    def test_an_edit_that_was_undone_leaves_no_copy(self) -> None:
        self.edit(120)
        wait_for(lambda: self.copies() == [level_with(120)], "the copy")
        self.game.call("undo")
        self.assertEqual((self.end(), self.copies()), ("", []))

    def test_an_edit_just_before_the_game_ends_has_a_copy_that_the_warning_names(self) -> None:
        self.edit(120)
        warning = self.end()
        self.assertEqual(self.copies(), [level_with(120)])
        [folder] = Path(self.game.temporary.name).glob("warren-unsaved-*")
        self.assertIn(f"copy the files in {folder} over their originals", warning)

    def test_an_edit_just_before_going_back_in_time_has_a_copy(self) -> None:
        self.game.step(10)
        self.edit(120)
        self.game.call("seek", frame=5)
        self.end()
        self.assertEqual(self.copies(), [level_with(120)])

    def test_a_copy_that_cannot_be_written_leaves_the_earlier_one(self) -> None:
        self.edit(120)
        wait_for(lambda: self.copies() == [level_with(120)], "the copy")
        self.game.ask("fill-disk")
        self.edit(121)
        self.assertIn("the last edits of 'Yard' could not be kept", self.end())
        self.assertEqual(self.copies(), [level_with(120)])

    def test_a_first_copy_that_cannot_be_written_leaves_no_folder(self) -> None:
        self.game.ask("fill-disk")
        self.edit(120)
        self.assertNotIn("copy the files", self.end())
        self.assertEqual(list(Path(self.game.temporary.name).glob("warren-unsaved-*")), [])

    def test_an_earlier_copy_that_would_undo_a_change_to_the_file_goes(self) -> None:
        self.edit(120)
        wait_for(lambda: self.copies() == [level_with(120)], "the copy")
        self.game.ask("fill-disk")
        self.write("Yard.yml", LEVEL + "Stunned:\n")
        wait_for(lambda: not self.copies(), "the copy to go")
        self.game.ask("free-disk")
        self.end()
        self.assertEqual(self.copies(), [level_with(120) + "Stunned:\n"])

    def test_a_placed_entity_is_in_the_copy(self) -> None:
        self.game.call("spawn", template="Crate", parent=self.yard, stem="crate")
        self.end()
        [copy] = self.copies()
        self.assertIn("crate1", copy)


if __name__ == "__main__":
    unittest.main()
