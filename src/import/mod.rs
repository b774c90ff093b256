//! Other programs' data coming in: conversion files, tables and fillable PDFs.
