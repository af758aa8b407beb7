package main

func widenPipe() {}
