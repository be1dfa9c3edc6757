"""Shorthand for reading a desk's links by the records' own ids."""


class Linked:
    def __init__(self, desk):
        self.desk = desk

    @property
    def ws(self):
        return self.desk.ws

    @property
    def firms(self):
        return self.ws.of_kind("company")

    @property
    def links(self):
        return self.ws.entities.links

    def id(self, ref):
        return self.desk.entity(ref).entity.id

    def key(self, entity):
        return self.desk.entity(entity).records[0].source_id

    def link(self, ref):
        return self.links.link_of(self.id(ref))

    def state(self, ref):
        """The account or parent, the past accounts and the candidates, once they are known to equal a rebuild."""
        assert self.ws.entities.check() == []
        link, question = self.link(ref), self.links.question(self.id(ref))
        return (
            link and self.key(link.to_entity),
            {self.key(each.to_entity) for each in self.links.past_accounts(self.id(ref))},
            {self.key(each.entity) for each in (question.candidates if question else ())},
        )
