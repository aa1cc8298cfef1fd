"""The verbs that tools are named with, and what each does to the world."""

from agents.effects.action import Effect
from agents.english import words

_BY_EFFECT = {
    Effect.READS: """
        analyse analyze ask browse calculate cat check classify compare compute count crawl describe
        detect diff download estimate explain explore extract fetch filter find get glob grep inspect list
        listen load locate look lookup ls monitor parse peek ping poll preview query read recall research
        retrieve scan scrape screenshot search select show sleep summarise summarize think translate
        validate verify view wait watch
    """,
    Effect.CREATES: """
        add append attach book build buy clone compose copy create deposit draft duplicate enrol enroll
        export file generate hire import insert install issue log make order place provision purchase put
        record register reserve save schedule store subscribe upload upsert write
    """,
    Effect.SENDS: """
        alert announce broadcast charge comment deliver dispatch email escalate forward invite mail
        message notify page pay post publish push refund reimburse remind reply request respond send share
        ship submit text transfer tweet withdraw
    """,
    Effect.CHANGES: """
        accept acknowledge activate adjust amend apply approve archive assign block change close commit
        complete configure confirm deactivate decline deploy disable dismiss downgrade edit enable
        exchange extend fix flag freeze grant hold label lock mark merge migrate modify move mute patch pause
        pin promote reassign rebook reboot reconcile redeem reject release rename renew reopen replace
        reschedule reset resolve restart restore resume return revert rollback rotate scale set settle
        sign snooze start stop suspend sync tag toggle turn unarchive unassign unblock unlock unpublish
        update upgrade
    """,
    Effect.DELETES: """
        ban cancel clear delete destroy discard drop erase forget kill prune purge remove revoke terminate
        trash truncate uninstall unsubscribe void wipe
    """,
}
EFFECTS = {verb: effect for effect, verbs in _BY_EFFECT.items() for verb in words(verbs)}

# These say that something is done, and leave it to another word to say what.
VAGUE = words("batch bulk call do exec execute handle invoke manage multi perform process run trigger use")

# As often nouns as verbs: `issue_refund` refunds, but `issue_create` creates and `order_status` reads.
ALSO_NOUNS = words("""
    alert block book build charge check comment commit count deposit draft email exchange export file
    filter flag hold import invite issue label list lock log mail message monitor order page patch pin place
    post purchase push query record refund release reply request return schedule share store tag text
    transfer tweet view
""")

# A name that ends in one of these, with no plain verb, asks for facts.
FACTS = words("""
    availability balance calculator count detail details forecast history info information metrics
    overview price stats status summary time weather
""")
