"""A skill as a model words it."""

from pydantic import BaseModel, ValidationError

from afterwit.llm.failures import UnusableReply
from afterwit.skills.skill import SkillText


class Draft(BaseModel):
    title: str
    when_to_use: str
    instruction: str

    def checked(self) -> SkillText:
        try:
            return SkillText(title=self.title, when_to_use=self.when_to_use, instruction=self.instruction)
        except ValidationError:
            raise UnusableReply("The model wrote a skill with a field that is empty or too long.") from None
