"""AgentCom, the language of appendix B of the CEVOP thesis, and negotiation between processes in it."""
