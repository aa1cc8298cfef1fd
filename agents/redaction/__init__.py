"""Taking secrets, card numbers and if asked email addresses out of what agents send.

The patterns are our own because scanners for repositories miss most passwords in commands.
"""
